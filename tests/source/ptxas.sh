#!/bin/sh
# Every kernel assembles, with no spills, for each architecture that the installed ptxas knows.
set -eu
[ -x "${PTXAS:-}" ] || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

architectures=$("$PTXAS" --help | grep -oE "'sm_[0-9]+'" | tr -d "'" | sort -u)
[ -n "$architectures" ]
assembled=0
for name in $PTX_FILES; do
	file=$TOP_BUILDDIR/$name
	[ -f "$file" ] || file=$TOP_SRCDIR/$name
	oldest=$(sed -n 's/^\.target sm_\([0-9]*\).*/\1/p' "$file")
	for architecture in $architectures; do
		[ "${architecture#sm_}" -ge "$oldest" ] || continue
		if ! "$PTXAS" -v -arch="$architecture" -o "$work/cubin" "$file" 2>"$work/log" ||
			grep -E ' [1-9][0-9]* bytes spill' "$work/log"; then
			echo "$name for $architecture:"
			cat "$work/log"
			exit 1
		fi
		assembled=$((assembled + 1))
	done
done
echo "$assembled assembled"
[ "$assembled" -gt 0 ]
