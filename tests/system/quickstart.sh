#!/bin/bash
# quickstart on made-up machines. Its PATH holds only stand-ins for the build tools and the package
# managers, so nothing is really built or installed. CI runs it for real.
# shellcheck source=tests/system/common.sh disable=SC2016
. "$TOP_SRCDIR/tests/system/common.sh"

machine=$scratch/machine
tree="$machine/my clone"
calls=$machine/calls

# stand_in NAME [SCRIPT]: a tool on the shelf, from which the package managers install.
stand_in() {
	printf '#!/bin/sh\necho "%s $*" >>"$MACHINE/calls"\n%s\n' "$1" "${2-}" >"shelf/$1"
	chmod +x "shelf/$1"
}

stock_shelf() {
	local tool install='echo noise; [ -e "$MACHINE/offline" ] || cp "$SHELF"/* "$MACHINE/bin"'
	mkdir shelf basics
	for tool in cat cp dirname env grep mkdir nproc readlink sleep tail; do
		ln -s "$(command -v "$tool")" basics
	done
	for tool in m4 automake libjansson-dev libzstd liblz4 libxxhash check; do
		stand_in "$tool"
	done
	stand_in gcc 'echo "/usr/lib/$1"'
	stand_in apt-get "$install"
	stand_in dnf "$install"
	stand_in sudo 'exec "$@"'
	stand_in id 'cat "$MACHINE/user"'
	stand_in pkg-config '[ -e "$MACHINE/bin/$2" ] || [ -e "$MACHINE/bin/lib$2-dev" ]'
	stand_in autoreconf 'cp "$SHELF/configure" "$2"; : >"$2/Makefile.in"'
	stand_in configure 'echo noise; echo "abs_top_builddir = $PWD" >Makefile'
	stand_in make 'echo noise; cp "$SHELF/gpumemstress" .
		! echo "$*" | grep -qsxf "$MACHINE/broken"'
	stand_in gpumemstress 'trap "exit 7" TERM
		echo "$PWD|${LD_LIBRARY_PATH-}|$#|$1"; echo progress >&2
		while [ "$1" = stress ]; do sleep 0.05; done
		exit "${2:-0}"'
}

# new_machine [MISSING TOOL...]
new_machine() {
	rm -rf "$machine"
	mkdir -p "$tree" "$machine"/{bin,dev,lib,sys/bus/pci/devices/card}
	cp shelf/* "$machine/bin"
	(cd "$machine/bin" && rm -f dnf "$@")
	echo 0 >"$machine/user"
	: >"$calls"
	# The script is to see this machine's devices and driver, not those of the real one.
	sed -E -e 's# /(sys|proc|dev/nv|usr/lib/wsl)# "$MACHINE"/\1#g' -e s/libcuda/libstandin/g \
		"$TOP_SRCDIR/quickstart" >"$tree/quickstart"
	chmod +x "$tree/quickstart"
}

add_card() {
	echo "$1" >"$machine/sys/bus/pci/devices/card/vendor"
	echo "$2" >"$machine/sys/bus/pci/devices/card/class"
}

add_driver() {
	ln -s "$TOP_BUILDDIR/tests/sim/lib/libcuda.so.1" "$machine/lib/libstandin.so.1"
}

quickstart=(env -i MACHINE="$machine" SHELF="$scratch/shelf" LD_LIBRARY_PATH="$machine/lib"
	PATH="$machine/bin:$scratch/basics" "$tree/quickstart")

ends_with_warning() {
	tail -n 1 err | grep -q 'no real GPU was tested' || fail "the last line of: $(cat err)"
}

prints_only() {
	[[ $(cat out) == "$1" ]] || fail "standard output is not $1: $(cat out)"
}

test_usage() {
	new_machine
	expect 64 "${quickstart[@]}"
	expect 64 "${quickstart[@]}" test more
	expect 0 "${quickstart[@]}" --help
	[[ ! -s $calls ]] || fail "bad usage did something: $(cat "$calls")"
}

test_simulator_only_without_gpu_and_driver() {
	local hardware
	for hardware in : 'add_card 0x1002 0x030000' 'add_card 0x10de 0x040300'; do
		new_machine
		$hardware
		expect 1 "${quickstart[@]}" run 'two words' 1
		prints_only "$scratch|$tree/build/tests/sim/lib:$machine/lib|2|two words"
		head -n 1 err | grep -q SIMULATED || fail "no warning first: $(cat err)"
		ends_with_warning
		lacks "$calls" apt-get
	done
	for hardware in 'add_card 0x10de 0x030200' add_driver 'touch machine/dev/nvidiactl'; do
		new_machine
		$hardware
		expect 2 "${quickstart[@]}" run check 2
		prints_only "$scratch|$machine/lib|2|check"
		lacks err SIMULATED
	done
}

test_signal_reaches_simulated_run() {
	local status=0
	new_machine
	: >err
	"${quickstart[@]}" run stress >out 2>err &
	until grep -q progress err; do
		kill -0 $! || fail "it never started: $(cat err)"
		sleep 0.05
	done
	kill -TERM $!
	wait $! || status=$?
	[[ $status == 7 ]] || fail "status $status is not the program's"
	ends_with_warning
}

test_installs_what_is_missing() {
	new_machine libjansson-dev autoreconf check
	expect 0 "${quickstart[@]}" run info
	holds err 'installing with apt-get: libjansson-dev autoconf'
	holds "$calls" 'recommends libjansson-dev autoconf'
	lacks err check
	lacks "$calls" sudo
	lacks out noise

	new_machine apt-get check
	cp shelf/dnf "$machine/bin"
	echo 1000 >"$machine/user"
	expect 0 "${quickstart[@]}" test
	holds "$calls" 'sudo dnf install -y check-devel'
}

test_names_what_it_cannot_install() {
	local obstacle
	for obstacle in 'rm machine/bin/sudo' 'rm machine/bin/apt-get' 'touch machine/offline'; do
		new_machine m4 make
		echo 1000 >"$machine/user"
		$obstacle
		expect 2 "${quickstart[@]}" run
		holds err 'cannot install these packages: make m4'
	done
}

test_failed_build_is_no_verdict() {
	new_machine
	echo '.* all sim' >"$machine/broken"
	expect 2 "${quickstart[@]}" run
	holds err 'make failed'
	lacks err progress
}

test_configures_once() {
	new_machine
	expect 0 "${quickstart[@]}" run info
	: >"$calls"
	expect 0 "${quickstart[@]}" run info
	lacks "$calls" configure
	echo 'abs_top_builddir = /before/the/move' >"$tree/build/Makefile"
	expect 0 "${quickstart[@]}" run info
	holds "$calls" configure
}

test_gpu_tests_only_with_a_gpu() {
	new_machine
	expect 0 "${quickstart[@]}" test
	lacks "$calls" check-gpu
	ends_with_warning
	add_card 0x10de 0x030200
	add_driver
	expect 0 "${quickstart[@]}" test
	holds "$calls" check-gpu
	for target in check check-gpu; do
		echo ".* $target" >"$machine/broken"
		expect 1 "${quickstart[@]}" test
	done
}

stock_shelf
for test in $(compgen -A function test_); do
	echo "$test"
	$test
done
