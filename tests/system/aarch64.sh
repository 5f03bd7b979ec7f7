#!/bin/bash
# A cross build for aarch64 passes the unit and kernel tests under qemu. The others, and the test of
# mutants, start the program, which starts itself again: that would need qemu registered with the kernel.
# shellcheck source=tests/system/common.sh
. "$TOP_SRCDIR/tests/system/common.sh"

need aarch64-linux-gnu-gcc qemu-aarch64 apt-get dpkg-deb

# Into a folder of our own, so that the system's packages stay as they are.
fetch_libraries() {
	local package apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64
		-o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch/cache")
	mkdir -p lists/partial cache
	"${apt[@]}" update || true
	"${apt[@]}" download check libjansson4 libjansson-dev libsubunit0 libsubunit-dev \
		libiberty-dev liblz4-1 liblz4-dev libxxhash-dev libzstd1 libzstd-dev ||
		skip "apt cannot fetch the libraries and Check for arm64"
	for package in ./*_arm64.deb; do
		dpkg-deb --extract "$package" arm64
	done
}

fetch_libraries
libraries=$scratch/arm64/usr/lib/aarch64-linux-gnu
configure_tarball --host=aarch64-linux-gnu --enable-werror LDFLAGS="-Wl,-rpath,$libraries" \
	PKG_CONFIG=pkg-config PKG_CONFIG_LIBDIR="$libraries/pkgconfig" \
	CPPFLAGS="-isystem $scratch/arm64/usr/include" LIBS="-L$libraries"

# shellcheck disable=SC2016 # These are make's variables.
tests='$(filter tests/unit/%,$(QUICK_TESTS)) $(filter-out %/mutant_test,$(KERNEL_TESTS))'
make -s -j"$(nproc)" check VERBOSE=1 TESTS="$tests" check_PROGRAMS="$tests" \
	LOG_COMPILER='qemu-aarch64 -L /usr/aarch64-linux-gnu' | tee log
holds log 'PASS: tests/unit/'
holds log 'PASS: tests/kernel/'
