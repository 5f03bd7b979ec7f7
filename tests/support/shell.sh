# shellcheck shell=sh
# How a shell test ends early.

fail() {
	echo "FAIL: $*" >&2
	exit 1
}

skip() {
	echo "SKIP: $*" >&2
	exit 77
}

need() {
	for needed_program; do
		command -v "$needed_program" >/dev/null || skip "$needed_program is not on PATH"
	done
}
