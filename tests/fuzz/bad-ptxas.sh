#!/bin/sh
# A ptxas that goes wrong from level 2 on, as PTXAS_BUG says, in ways that the simulated GPU cannot.
set -eu
fake=${0%/*}/../probe/fake-ptxas.sh
if [ "$1" = --version ] || [ "${3#-O}" -lt 2 ]; then
	exec "$fake" "$@"
fi
cat "$6" >"$$.ptx"
trap 'rm "$$.ptx"' EXIT

shifts_by_cnot() {
	grep -Ezq 'cnot\.b32 (%\w+),.*sh[lr]\..16 [^;]*, \1;' "$$.ptx"
}

case $PTXAS_BUG in
crash) ! grep -q 'max\.' "$$.ptx" || kill -SEGV $$ ;;
caught-crash) ! grep -q 'max\.' "$$.ptx" || { echo 'ptxas fatal: Internal compiler error' >&2 && exit 255; } ;;
hang) ! grep -q 'max\.\|set\.ne\.and' "$$.ptx" || while :; do :; done ;;
refusal) ! grep -q 'max\.' "$$.ptx" || exit 255 ;;
# Only with the chain of negation-clamped, which is known to crash the compiler.
chain-crash) ! shifts_by_cnot || kill -SEGV $$ ;;
chain-refusal) ! shifts_by_cnot || exit 255 ;;
# Only in a module of several kernels.
shared-crash) ! grep -q 'program_1' "$$.ptx" || kill -SEGV $$ ;;
shared-value) ! grep -q 'program_1' "$$.ptx" || sed -i 's/^\tmax\./\tmin./' "$$.ptx" ;;
# Another thread in each block, as by code that reads a register that nothing wrote.
stray) sed -Ei 's/^\tmax\.[su]32 (%\w+),.*/& { .reg .pred %odd; setp.eq.u32 %odd, %thread, %block; @%odd not.b32 \1, \1; }/' "$$.ptx" ;;
# The known mistake of long-field-inserted, and another in the same instruction.
known) sed -Ei 's/^(\tbfi\.b32 .*, [1-9][0-9]*), 32;/\1, 0;/' "$$.ptx" ;;
variant) sed -Ei 's/^(\tbfi\.b32 .*, [1-9][0-9]*), 32;/\1, 1;/' "$$.ptx" ;;
esac
"$fake" "$1" "$2" "$3" "$4" "$5" "$$.ptx"
