#!/bin/sh
# Stands in for ptxas, whose real cubins the simulated GPU cannot run. It writes the simulator's
# kind: an ELF header with the level as its flags, and the PTX. PTXAS_DOES picks a way to go wrong.
set -eu
if [ "$1" = --version ]; then
	printf 'ptxas: a stand-in\nCuda compilation tools, release 1.2, V1.2.3\n'
	exit
fi
echo "ptxas info    : $2 $3"
level=${3#-O} cubin=$5 ptx=$6

case ${PTXAS_DOES-} in
refuse)
	echo "ptxas fatal   : Value is not defined for option 'gpu-name'" >&2
	exit 255
	;;
crash) kill -SEGV $$ ;;
killed) kill -KILL $$ ;;
nothing) exit ;;
real-code) abi=063 ;;
*) abi=377 ;;
esac

{
	printf '\177ELF\002\001\001%b' "\\0$abi"
	head -c 40 /dev/zero
	printf '%b' "\\000$level"
	head -c 15 /dev/zero
	if [ "${PTXAS_DOES-}" = lose-sign ] && [ "$level" -ge 2 ]; then
		sed 's/neg\.f64/mov.f64/' "$ptx"
	elif [ "${PTXAS_DOES-}" = fuse ] && [ "$level" -ge 1 ]; then
		sed 's/add\.f32 %f0, %product,/fma.rn.f32 %f0, %f1, %f1,/' "$ptx"
	else
		cat "$ptx"
	fi
} >"$cubin"
