#!/bin/sh
# Includes go only downwards, the pure layers know nothing of the GPU, and only two layers print.
set -eu
cd "$TOP_SRCDIR/src"

layers='cli report run workload kernel gpu telemetry driver compare analysis capture generator record schema reference interpreter base'
gpu_layers='run workload kernel gpu telemetry driver'

grep -r --include='*.[ch]' '^#include "' . | awk -F'[/"]' -v layers="$layers" -v gpu="$gpu_layers" '
	BEGIN {
		count = split(layers, names, " ")
		for (i = 1; i <= count; i++)
			depth[names[i]] = i
	}
	{
		from = $3 == "preload" ? "run" : $2 # that library calls the driver
		to = $0
		sub(/^[^"]*"/, "", to)
		sub(/\/.*/, "", to)
		seen++
		if (!(from in depth) || !(to in depth) || depth[to] < depth[from] ||
		    (from == "report" && index(" " gpu " ", " " to " "))) {
			print "against the order of the layers: " $0
			wrong++
		}
	}
	END { exit wrong || seen < 100 }'

# The modules (x.c with x.h) include each other in no circle: tsort names one, and fails.
order=$(grep -r --include='*.[ch]' '^#include "' . |
	sed 's|^\./||; s/\.[ch]:#include "/ /; s/\.h".*//' | tsort)
test "$(echo "$order" | wc -l)" -ge 100

tags=$(grep -rhoE --include='*.h' '\b(struct|union|enum) \w+ \{' . | cut -d' ' -f2 | sort)
test "$(echo "$tags" | wc -l)" -ge 100
if echo "$tags" | uniq -d | grep .; then
	echo 'each of these tags is defined in two headers'
	exit 1
fi

# Running out of host memory is the one thing that is reported from below.
if grep -rnE --include='*.c' '\b(printf|puts|perror|stdout|stderr)\b[(),]' . |
	grep -vE '^\./(cli/|report/|base/alloc\.c)|format\(printf'; then
	echo 'only cli and report may print'
	exit 1
fi
