#!/bin/sh
# Times compare --fleet on weekly records, made from a real H100's standard check by giving it other
# names and noise. A record takes 134 KB of TMPDIR for each GPU. This is a benchmark, and no test.
set -eu
[ $# -ge 1 ] || { echo "usage: $0 GPUMEMSTRESS [RECORDS [GPUS_PER_HOST [WEEKS]]]" >&2; exit 64; }
program=$1
records=${2:-100000}
gpus=${3:-1}
weeks=${4:-50}
export LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

for week in $(seq "$weeks"); do
	day=$(date -u -d "$((week - weeks)) weeks" +%F)
	mkdir "$work/$day"
	echo "$day"
done >"$work/days"

awk -v records="$records" -v gpus="$gpus" -v work="$work" '
	# A normal deviate, near enough.
	function noise() { return 2 * (rand() + rand() + rand()) - 3 }

	# The record is cut into pieces, each of fixed text and then one value that varies.
	function cut(line,   head) {
		head = substr(line, 1, index(line, ":") + 1)
		fixed[++pieces] = text head
		key[pieces] = $2
		usual[pieces] = $3
		text = (line ~ /,$/ ? "," : "") "\n"
	}
	function mark(name) { fixed[++pieces] = text; key[pieces] = name; text = "" }

	function value(piece, host, gpu) {
		if (key[piece] == "name") return "\"node" host "\""
		if (key[piece] == "started") return "\"" day "T00:00:00Z\""
		if (key[piece] == "index") return gpu
		if (key[piece] == "pci") return sprintf("\"0000:%02x:00.0\"", gpu + 1)
		if (key[piece] == "serial") return sprintf("\"16%09d%02d\"", host, gpu)
		if (key[piece] ~ /uuid/) return sprintf("\"GPU-%08x-0000-0000-0000-%012x\"", host, gpu)
		if (key[piece] == "median") factor = 1 + 0.004 * noise()
		return key[piece] ~ /^m/ ? sprintf("%.9g", usual[piece] * factor) : ""
	}
	function put(first, last, host, gpu,   piece) {
		for (piece = first; piece <= last; piece++)
			printf "%s%s", fixed[piece], value(piece, host, gpu) >file
	}

	NR == FNR { days[weeks++] = $0; next }
	$2 == "tests" { past_results = 1 }
	$2 ~ /^(started|index|pci|serial|uuid|card_uuid)$/ || /^    "name"/ ||
		(!past_results && $2 ~ /^(median|min|max)$/ && $3 != "null") { cut($0); next }
	/^    }$/ { text = text "    }"; mark("end"); gpu_end = pieces; text = "\n"; next }
	{ text = text $0 "\n" }
	$2 == "gpus" { mark("start"); gpu_start = pieces }

	END {
		srand(1)
		for (record = 0; record < records; record++) {
			host = int(record / weeks)
			day = days[weeks - 1 - record % weeks]
			file = work "/" day "/node" host ".json"
			put(1, gpu_start, host)
			for (gpu = 0; gpu < gpus; gpu++) {
				printf "%s", (gpu > 0 ? ",\n" : "") >file
				put(gpu_start + 1, gpu_end, host, gpu)
			}
			printf "%s", text >file
			close(file)
		}
	}' "$work/days" FS='[":, ]+' "$(dirname "$0")/../data/h100-standard.json"

echo "$records records of $gpus GPUs over $weeks weeks: $(du -sh "$work" | cut -f1)"
sync
env time -f '%e s; CPU %U s in the program and %S s in the system; at most %M KiB' \
	"$program" compare --fleet "$work" --format line
