#!/bin/sh
# Measures the manual's figures on the first GPU, which must be idle. All parts take seven minutes.
set -eu
[ $# -ge 2 ] || { echo "usage: $0 GPUMEMSTRESS HELPERS [rates|arithmetic|gemm|checks|stress]..." >&2; exit 64; }
program=$1
helpers=$2
shift 2
[ $# -gt 0 ] || set -- rates arithmetic gemm checks stress
export CUDA_DEVICE_ORDER=PCI_BUS_ID LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Prints "NAME VALUE" for the run's time, the pins' peak and each row's median.
figures_of() {
	"$program" --device 0 --output "$work/run.json" --strict "$@" >"$work/run.txt" 2>&1 ||
		{ cat "$work/run.txt" >&2; exit 1; }
	awk -F '[":, ]+' '
		$2 == "seconds" && !timed++ { print "seconds", $3 }
		$2 == "peak_gbps" && !peaked++ { print "pin-peak", $3 }
		$2 == "name" { name = $3 }
		$2 == "median" && $3 != "null" { print name, $3 }' "$work/run.json"
}

# Of the numbers on standard input.
spread() {
	sort -n | awk -v name="$1" '{ value[NR] = $1 }
		END { printf "%-28s %9.2f %9.2f %9.2f\n", name, value[int((NR + 1) / 2)], value[1], value[NR] }'
}

measure_rates() {
	for _ in 1 2 3 4 5; do
		figures_of bench --passes 3 >>"$work/five"
		"$helpers/bare_link" >>"$work/five"
	done
	# Five more, for the spread of copy over ten.
	for _ in 1 2 3 4 5; do
		figures_of bench --passes 3 --test copy >>"$work/more"
	done
	# Rows keep the order of their first appearance, and each row's values are kept sorted.
	awk -v five="$work/five" '
		function insert(name, value,    i) {
			for (i = ++count[name]; i > 1 && values[name, i - 1] > value; i--)
				values[name, i] = values[name, i - 1]
			values[name, i] = value
		}
		function median(name) { return values[name, int((count[name] + 1) / 2)] }
		function ratio(over, under) {
			if (median(over) > 0 && median(under) > 0)
				printf "%-28s %9.4f\n", over " / " under, median(over) / median(under)
		}
		$1 == "copy" { insert("ten", $2 + 0) }
		FILENAME == five {
			if (!($1 in count))
				order[++rows] = $1
			insert($1, $2 + 0)
		}
		END {
			printf "\n%-28s %9s %9s %9s\n", "of five processes", "median", "min", "max"
			for (row = 1; row <= rows; row++) {
				name = order[row]
				printf "%-28s %9.1f %9.1f %9.1f\n", name, median(name), values[name, 1],
					values[name, count[name]]
			}
			print ""
			ratio("fill", "pin-peak")
			ratio("verify", "pin-peak")
			ratio("rewrite", "pin-peak")
			ratio("copy", "memcpy")
			ratio("triad", "copy")
			ratio("h2d", "bare-h2d")
			ratio("d2h", "bare-d2h")
			ratio("h2d-kernel", "bare-h2d")
			ratio("d2h-kernel", "bare-d2h")
			printf "spread of copy over %d processes, (max - min) / median: %.3f%%\n", count["ten"],
				100 * (values["ten", count["ten"]] - values["ten", 1]) / median("ten")
		}' "$work/five" "$work/more"
}

# Long enough for the power limit to take hold, and beside cuBLAS where PyTorch is installed.
measure_arithmetic() {
	printf '\n%-28s %9s %9s %9s\n' 'sustained TFLOP/s' ours cuBLAS ratio
	python3 "$(dirname "$0")/cublas.py" >"$work/cublas" 2>/dev/null || echo '(no PyTorch)'
	for row in tensor-bf16 fp32 tensor-fp64; do
		figures_of bench --test "$row" --passes 60 >"$work/ours"
		awk -v row="$row" '
			$1 == row { rate[FILENAME == ARGV[1]] = $2 }
			END {
				printf "%-28s %9.1f", row, rate[1]
				if (rate[0] > 0)
					printf " %9.1f %9.3f", rate[0], rate[1] / rate[0]
				print ""
			}' "$work/ours" "$work/cublas"
	done
}

measure_gemm() {
	printf '\n%-28s %9s %9s %9s\n' 'whole products, TFLOP/s' ours cuBLAS ratio
	status=0
	"$helpers/cublas_gemm" || status=$?
	[ "$status" = 0 ] || [ "$status" = 77 ] || exit "$status"
	figures_of bench --test gemm-bf16 --passes 30 >"$work/ours"
	awk '$1 == "gemm-bf16" { printf "%-28s %9.1f\n", "the row gemm-bf16", $2 }' "$work/ours"
}

# time_checks NAME COUNT [OPTION]...: from start to exit. Any warning ends the measurement.
time_checks() {
	name=$1 count=$2
	shift 2
	: >"$work/times"
	for _ in $(seq "$count"); do
		started=$(date +%s.%N)
		figures_of check "$@" >"$work/rows"
		echo "$started $(date +%s.%N)" | awk '{ print $2 - $1 }' >>"$work/times"
	done
	spread "$name, $count runs" <"$work/times"
}

measure_checks() {
	printf '\n%-28s %9s %9s %9s\n' 'seconds of a check' median min max
	(export CUDA_CACHE_DISABLE=1 && time_checks 'cold JIT cache' 3)
	time_checks quick 100
	time_checks 'memory alone' 5 --test random,copy
	time_checks standard 1 --level standard
	grep '^  [a-z].*iB  ' "$work/run.txt"
}

measure_stress() {
	nvidia-smi --id=0 --query-gpu=power.draw --format=csv,noheader,nounits --loop-ms=200 >"$work/watts" &
	trap 'kill $! 2>/dev/null; rm -rf "$work"' EXIT
	figures_of stress --duration 3m >"$work/rows"
	kill $!
	trap 'rm -rf "$work"' EXIT
	printf '\n%-28s %9s %9s %9s\n' 'watts of a stress' median min max
	for minute in 1 2 3; do
		tail -n "+$((300 * minute - 299))" "$work/watts" | head -n 300 | spread "minute $minute, pauses too"
	done
	nvidia-smi --id=0 --query-gpu=enforced.power.limit --format=csv
	grep '^  load\|^PASS' "$work/run.txt"
}

figures_of check --test random >/dev/null
grep -E '^(gpumemstress [0-9]|SIMULATED|GPU 0 )' "$work/run.txt"
for part; do
	"measure_$part"
done
