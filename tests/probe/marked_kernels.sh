# shellcheck shell=bash
# For tests that take CUDA kernels through `probe -- PROGRAM`, on the simulated GPU or a real one.
# A comment of the form "// KERNEL: WORD" marks the line that probe should name, and what it is.
# shellcheck source=tests/support/shell.sh
. "$TOP_SRCDIR/tests/support/shell.sh"

PATH=$PATH:/usr/local/cuda/bin
[[ ${NVCC-} ]] || skip "configure found no nvcc"
need python3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit 1

launcher=$TOP_BUILDDIR/tests/bin/launcher
[[ -x $launcher ]] || fail "$launcher has not been built"

on_real_gpu() {
	[[ $TEST_GPU == real ]]
}

if on_real_gpu; then
	capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader -i 0) ||
		fail "nvidia-smi does not give the GPU's architecture"
	architecture=${capability/./} probe_options=(--memory 1G)
else
	export GPUSIM="mem=256K capability=9:0 ${GPUSIM:-}"
	architecture=90 probe_options=(--passes 2)
fi

# compile SOURCE IMAGE: the name of IMAGE ends in .ptx, or in .fatbin for machine code with its PTX.
compile() {
	"$NVCC" "-${2##*.}" -lineinfo -arch="sm_$architecture" -o "$2" "$1" 2>"$2.log" ||
		fail "$1 does not compile: $(cat "$2.log")"
}

# marks SOURCE: prints the line, kernel, word and any remark of each mark.
marks() {
	grep -n '' "$1" | sed -nE 's|^([0-9]+):[^/].* // ([a-z0-9_]+): ([a-z0-9-]+)(, )?|\1 \2 \3 |p'
}

# probe_program NAME COMMAND...: leaves NAME.report, and in NAME.rows what kernel_rows.py prints.
probe_program() {
	local name=$1
	shift
	timeout 120 "$TOP_BUILDDIR/gpumemstress" probe --seed 1 "${probe_options[@]}" -o "$name.json" -- \
		"$@" >"$name.report" 2>&1
	python3 "$TOP_SRCDIR/tests/probe/kernel_rows.py" "$name.json" >"$name.rows" ||
		fail "probe left no record: $(cat "$name.report")"
}

# read_row NAME KERNEL: sets the variables that are named here.
# shellcheck disable=SC2034 # for the scripts that include this file
read_row() {
	read -r _ finding word culprit place other_place blocks < <(grep "^$2 " "$1.rows" ||
		echo "$2 missing - - - - 0")
}
