# shellcheck shell=bash
# What the tests of the build, the packages and the manual share. Each starts in an empty folder.
set -euo pipefail

: "${TOP_SRCDIR:?run the tests through make}" "${TOP_BUILDDIR:?}"
scratch=$(mktemp -d "${TMPDIR:-/tmp}/gpumemstress-test-XXXXXX")
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"

# A build that a test starts is no part of the make that started the test.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES CC M4 PTXAS NVCC CUDA_H NVML_H

# shellcheck source=tests/support/shell.sh
. "$TOP_SRCDIR/tests/support/shell.sh"

# expect STATUS COMMAND...: leaves what the command printed in the files out and err.
expect() {
	local status=0
	"${@:2}" >out 2>err || status=$?
	[[ $status == "$1" ]] || fail "status $status, not $1, from ${*:2}: $(cat out err)"
}

# holds FILE TEXT
holds() {
	grep -qF -e "$2" "$1" || fail "no \"$2\" in $1: $(cat "$1")"
}

lacks() {
	! grep -qF -e "$2" "$1" || fail "\"$2\" in $1: $(cat "$1")"
}

# The release tarball, which make builds before the tests of packages.
tarball() {
	echo "$TOP_BUILDDIR/$("$TOP_BUILDDIR/gpumemstress" --version | tr ' ' -).tar.gz"
}

# shellcheck disable=SC2120 # The options for configure may be left out.
configure_tarball() {
	# Packages run `make check`, so if that ran these tests there would be no end to it.
	[[ -z ${BUILDING_TARBALL-} ]] || fail "make check has run a release test"
	export BUILDING_TARBALL=yes
	mkdir source
	tar -xf "$(tarball)" -C source --strip-components=1
	source/configure -q "$@"
}

# The main job: a sound simulated GPU passes, and a flipped bit is found.
assert_works() {
	expect 0 "$@" check --memory 256K
	expect 1 "$@" check --memory 256K --inject 0x1238:5
	holds out 0x1238
}

# The library that it preloads is part of the program, so it must work wherever that is.
assert_replays() {
	GPUSIM=mem=256K expect 0 "$@" probe -- "$TOP_BUILDDIR/tests/bin/sample" struct cubin
	GPUSIM='mem=256K miscompile=2-4:neg' expect 1 "$@" probe -- "$TOP_BUILDDIR/tests/bin/sample" struct cubin
	holds out 'scale<3>: compiled wrongly'
}

assert_hardened() {
	readelf --wide --dynamic --dyn-syms --segments "$1" >elf
	local mark
	for mark in PIE BIND_NOW GNU_RELRO __stack_chk_fail printf_chk; do
		holds elf "$mark"
	done
}

# The commands that --help lists, and the options that it lists for a command or for all.
help_commands() {
	"$TOP_BUILDDIR/gpumemstress" --help |
		awk '/^[^ ]/ { on = /^Commands:/ } on && /^  [a-z]/ { print $1 }'
}

# shellcheck disable=SC2120
help_options() {
	"$TOP_BUILDDIR/gpumemstress" "$@" --help |
		grep -oE '^  (-., |    )--[^ ]+' | grep -oE -e '-[^ ,]+'
}

# same WHAT ONE OTHER: the two lists hold the same words, and not none.
same() {
	[[ $2 ]] || fail "found no $1"
	diff <(tr ' ' '\n' <<<"$2" | sort -u) <(tr ' ' '\n' <<<"$3" | sort -u) || fail "the $1 differ"
}
