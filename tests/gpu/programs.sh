#!/bin/bash
# Each program in programs/ prints the same under `probe --` as alone, at least 95% of its kernels
# replay, and none raises a false alarm. Those whose compiler or package is missing are skipped.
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

# The optimiser of some toolkits loses a negation before two integer maxima.
has_wrong_maximum() {
	[[ $1 == torch_compile_maximum ]] && ! grep -q '^right' "$1.out"
}

# try NAME LEFT-OUT COMMAND...: LEFT-OUT is how many of its kernels cannot be replayed by design.
try() {
	local name=$1 left_out=$2 status=0 all missed
	shift 2
	timeout 300 "$@" >"$name.alone" || fail "$name fails by itself"
	# shellcheck disable=SC2016 # the inner shell expands these
	timeout 600 "$TOP_BUILDDIR/gpumemstress" probe --memory 1G -o "$name.json" -o "$name.prom" -- \
		sh -c 'exec "$@" >"$0"' "$name.out" "$@" >"$name.report" 2>&1 || status=$?
	diff -I ^step_us "$name.alone" "$name.out" || fail "$name prints otherwise under capture"

	all=$(grep -c '^gpumemstress_gpu_probe{' "$name.prom") missed=$(grep -c 'finding="not-replayed"' "$name.prom")
	echo "$name: $((all - missed)) of $all kernels replayed, exit status $status" \
		"$(grep -h ^step_us "$name".{alone,out} | xargs)"
	((all > 0 && 20 * (missed - left_out) <= all)) || fail "$name: $(cat "$name.report")"
	if has_wrong_maximum "$name"; then
		grep -q '^FAIL.*triton_poi_fused_maximum.*wrongly by the toolkit' "$name.report" ||
			fail "$name: the wrong kernel is not named: $(cat "$name.report")"
	else
		((status == 0)) || fail "$name: $(cat "$name.report")"
	fi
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
	try_cuda hazards 4 & started+=($!)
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

# try_stress NAME COMMAND...: for a program that has run above. It needs the GPU to itself.
try_stress() {
	local name=$1 program=$TOP_BUILDDIR/gpumemstress
	shift
	[[ -f $name.report ]] || return 0
	timeout 300 "$program" capture "$name.capture" -- "$@" >/dev/null || fail "$name cannot be captured"
	timeout 300 "$program" stress --replay "$name.capture" --duration 3 --memory 4G -f line ||
		fail "$name does not pass stress --replay"
}

try_stress pointers ./pointers
try_stress hopper ./hopper
try_stress training python3 "$programs/training.py"
((status)) || compgen -G '*.report' >/dev/null || skip "there is neither nvcc nor a Python package for the GPU"
exit $status
