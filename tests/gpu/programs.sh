#!/bin/bash
# Each program in programs/ prints the same under capture as alone, and its saved launches give the
# program's bits again. Those whose compiler or package is missing are skipped.
set -u
# shellcheck source=tests/support/shell.sh
. "$TOP_SRCDIR/tests/support/shell.sh"

programs=$TOP_SRCDIR/tests/gpu/programs
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1
PATH=$PATH:/usr/local/cuda/bin
# JAX leaves the others room, and launches its kernels one by one rather than in graphs.
export XLA_PYTHON_CLIENT_MEM_FRACTION=0.2 XLA_FLAGS=--xla_gpu_enable_command_buffer=

# try NAME LEFT-OUT COMMAND...: LEFT-OUT is how many lines may say that something was.
try() {
	local name=$1 left_out=$2
	shift 2
	timeout 300 "$@" >"$name.alone" || fail "$name fails by itself"
	timeout 300 "$TOP_BUILDDIR/gpumemstress" capture "$name.capture" -- "$@" >"$name.out" 2>"$name.err" ||
		fail "$name fails under capture: $(cat "$name.err")"
	diff -I ^step_us "$name.alone" "$name.out" || fail "$name prints otherwise under capture"
	[[ $(grep -c '^gpumemstress: left out' "$name.err") == "$left_out" ]] || fail "$name: $(cat "$name.err")"
	timeout 300 "$TOP_BUILDDIR/tests/bin/rerun" "$name.capture" >"$name.rerun" || fail "$name cannot be rerun"

	# A few library kernels add in an order that changes from run to run.
	local same others
	same=$(grep -c ^same "$name.rerun") others=$(grep -cE '^(differs|skipped)' "$name.rerun")
	echo "$name: $same launches gave the same bits and $others did not" "$(grep -h ^step_us "$name".{alone,out} | xargs)"
	((same > 0 && 20 * others <= same + others)) || fail "$name: $(grep -v ^same "$name.rerun")"
}

try_cuda() {
	nvcc -arch=native -lineinfo -o "$1" "$programs/$1.cu" || fail "$1.cu does not compile"
	try "$1" "$2" "./$1"
}

# try_python NAME MODULE
try_python() {
	if python3 -c "import importlib.util as u; exit(not u.find_spec('$2'))" 2>/dev/null; then
		try "$1" 0 python3 "$programs/$1.py"
	else
		echo "$1: skipped, since Python has no $2"
	fi
}

started=()
# local_atomic.cu is an illegal program, and never runs on a real GPU.
if command -v nvcc >/dev/null; then
	for name in copy wrap_loop const_negate shared_halo pointers; do
		try_cuda $name 0 & started+=($!)
	done
	try_cuda hazards 5 & started+=($!)
	capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader -i 0)
	if ((${capability%.*} >= 9)); then
		try_cuda hopper 0 & started+=($!)
	fi
fi
for name in torch_libraries triton_kernels torch_compile torch_compile_maximum training; do
	try_python $name torch & started+=($!)
done
try_python jax_model jax & started+=($!)
try_python cupy_kernels cupy & started+=($!)
try_python numba_kernels numba & started+=($!)

status=0
for job in "${started[@]}"; do
	wait "$job" || status=1
done
((status)) || compgen -G '*.rerun' >/dev/null || skip "there is neither nvcc nor a Python package for the GPU"
exit $status
