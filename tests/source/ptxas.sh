#!/bin/sh
# Every kernel assembles, with no spills, for each architecture that the installed ptxas knows. Nor
# may ptxas have to serialise a wgmma, or to drop a setmaxnreg.
set -eu
[ -x "${PTXAS:-}" ] || exit 77
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Two old Tegra chips give a block half the registers, and have no driver that is new enough.
known=$("$PTXAS" --help | grep -oE "'sm_[0-9]+a?'" | tr -d "'" | sort -u |
	grep -vx 'sm_53\|sm_62')
[ -n "$known" ]

# A target that ends in "a" serves that one architecture, and any other all later ones too.
architectures_for() {
	for architecture in $known; do
		case $1:$architecture in
		*a:* | *:*a) [ "$1" = "$architecture" ] || continue ;;
		*) [ "${architecture#sm_}" -ge "${1#sm_}" ] || continue ;;
		esac
		echo "$architecture"
	done
}

# Code that is long on purpose takes long too, so it gets only the oldest and the newest.
chosen_for() {
	case $1 in
	*/instruction_cache.ptx) sort -t _ -k 2n | sed -n '1p;$p' ;;
	*) cat ;;
	esac
}

assembled=0
for name in $PTX_FILES; do
	file=$TOP_BUILDDIR/$name
	[ -f "$file" ] || file=$TOP_SRCDIR/$name
	target=$(sed -n 's/^\.target \(sm_[0-9a]*\).*/\1/p' "$file")
	for architecture in $(architectures_for "$target" | chosen_for "$name"); do
		if ! "$PTXAS" -v -arch="$architecture" -o "$work/cubin" "$file" 2>"$work/log" ||
			grep -E ' [1-9][0-9]* bytes spill|Performance Loss|is injected' "$work/log"; then
			echo "$name for $architecture:"
			cat "$work/log"
			exit 1
		fi
		assembled=$((assembled + 1))
	done
done
echo "$assembled assembled"
[ "$assembled" -gt 0 ]
