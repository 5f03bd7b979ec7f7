# shellcheck shell=sh
# What the tests of doc/examples share. Each has a scratch folder, $work, whose bin is on PATH.

set -eu

examples=$TOP_SRCDIR/doc/examples

# shellcheck source=tests/support/shell.sh
. "$TOP_SRCDIR/tests/support/shell.sh"

# expect WHAT PATTERN ACTUAL
expect() {
	# shellcheck disable=SC2254 # it is meant as a pattern
	case $3 in
	$2) echo "ok: $1" ;;
	*) fail "$1: expected '$2', got '$3'" ;;
	esac
}

# await WHAT PATTERN COMMAND...: repeats COMMAND, for two minutes at most, until its output fits.
await() {
	what=$1 pattern=$2 deadline=$(($(date +%s) + 120))
	shift 2
	while actual=$("$@" 2>&1 || true) && [ "$(date +%s)" -lt "$deadline" ]; do
		# shellcheck disable=SC2254
		case $actual in
		$pattern) break ;;
		esac
		sleep 0.2
	done
	expect "$what" "$pattern" "$actual"
}

# Prints "STATUS OUTPUT" of a command that may fail.
outcome() {
	output=$("$@") && echo "0 $output" || echo "$? $output"
}

# script PATH: makes a shell script of standard input.
script() {
	{ echo '#!/bin/sh' && cat; } >"$1"
	chmod +x "$1"
}

clean_up() {
	for log in "$work"/*.log; do
		[ "$1" -eq 0 ] || [ ! -f "$log" ] || tail -v -n 20 "$log"
	done
	rm -rf "$work"
}

make_scratch() {
	work=$(mktemp -d)
	trap 'clean_up $?' EXIT
	trap 'exit 1' HUP INT TERM
	mkdir "$work/bin"
	ln -s "$examples/gpumemstress-health" "$examples/gpumemstress-keep" "$work/bin"
	PATH=$work/bin:$PATH
}

# Runs the test again in namespaces of its own. Its network is then loopback alone, its mounts and
# host name are private, and whatever it starts ends with it.
isolate() {
	if [ -z "${FLEET_SCRATCH-}" ]; then
		need unshare ip
		set -- unshare --net --uts --pid --mount-proc --kill-child
		"$@" true || skip "making namespaces needs root"
		make_scratch
		FLEET_SCRATCH=$work "$@" "$0"
		exit
	fi
	work=$FLEET_SCRATCH
	cd "$work"
	trap 'exit 1' HUP INT TERM
	unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY
	ip link set lo up
	# With no address but 127.0.0.1, getaddrinfo() takes IPv4 to be off.
	ip address add 127.0.0.2/8 dev lo
	hostname localhost
	# The real program, on the simulated GPUs of the host that it runs on.
	script bin/gpumemstress <<-EOF
		GPUSIM=\$(cat "$work/\$(uname -n).gpusim")
		export GPUSIM LD_LIBRARY_PATH="$TOP_BUILDDIR/tests/sim/lib"
		exec "$TOP_BUILDDIR/gpumemstress" "\$@"
	EOF
}

# simulate HOST [SETTING]...: gives the host two small GPUs.
simulate() {
	file=$work/$1.gpusim
	shift
	echo "gpus=2 mem=128K $*" >"$file.new"
	mv "$file.new" "$file"
}

# Faults for simulate.
# shellcheck disable=SC2034
stuck_bit=stuck=0x19b8:37:1 broken_driver=init-error=803
