#!/bin/bash
# A kernel with an atomic on local memory is named with its line. It is illegal, so it is tried only
# with the simulated GPU.
set -u
# shellcheck source=tests/support/shell.sh
. "$TOP_SRCDIR/tests/support/shell.sh"

[[ ${NVCC-} ]] || skip "configure found no nvcc"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
"$NVCC" -ptx -lineinfo -o kernel.ptx "$TOP_SRCDIR/tests/gpu/programs/local_atomic.cu" ||
	fail "local_atomic.cu does not compile"

# probe ARG: the kernel uses a queue in local memory if ARG is a null pointer.
probe() {
	LD_LIBRARY_PATH=$TOP_BUILDDIR/tests/sim/lib GPUSIM='mem=256K' "$TOP_BUILDDIR/gpumemstress" \
		probe --seed 1 --ptx kernel.ptx --grid 1 --block 1 --arg zero:4 --arg "$1" >report 2>&1
}

probe zero:16 || fail "it does not pass with a queue in global memory: $(cat report)"
probe u64:0 && fail "it passes: $(cat report)"
grep -Eq '^FAIL.*\(local-atomic\) at .*local_atomic.cu:12,' report ||
	fail "the atomic's line is not named: $(cat report)"
