# shellcheck shell=bash
# What the tests of the build, the packages and the manual share. Each starts in an empty folder.
set -euo pipefail

: "${TOP_SRCDIR:?run the tests through make}" "${TOP_BUILDDIR:?}"
scratch=$(mktemp -d "${TMPDIR:-/tmp}/gpumemstress-test-XXXXXX")
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
cd "$scratch"

# A build that a test starts is no part of the make that started the test.
unset MAKEFLAGS MFLAGS MAKELEVEL MAKEOVERRIDES

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

skip() {
	echo "SKIP: $*" >&2
	exit 77
}

need() {
	local tool
	for tool; do
		command -v "$tool" >/dev/null || skip "$tool is not installed"
	done
}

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
