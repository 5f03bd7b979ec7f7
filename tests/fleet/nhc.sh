#!/bin/sh
# The NHC check, run by the real NHC as the health check of a real Slurm node.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/cluster.sh"
need nhc
isolate
start_cluster

# NHC's own files: as installed, or beside the program in its source tree.
nhc_file() {
	for folder in "$(dirname "$(command -v nhc)")" /etc/nhc /usr/lib/nhc /usr/libexec/nhc; do
		for file in "$folder/$1" "$folder/${1#*/}"; do
			[ ! -f "$file" ] || { echo "$file" && return; }
		done
	done
	fail "NHC has no $1"
}

mkdir scripts helpers
cp "$(nhc_file scripts/common.nhc)" "$examples/nhc/gpumemstress.nhc" scripts
install "$(nhc_file helpers/node-mark-offline)" "$(nhc_file helpers/node-mark-online)" helpers
cat >nhc.conf <<EOF
* || export PATH=$PATH GPUMEMSTRESS_FAILURE=$work/failure
n* || check_gpumemstress --expect-gpus 2
EOF
# Nothing goes to the system's log.
script bin/logger <<'EOF'
cat >/dev/null
EOF

# after_nhc [SETTING]...: NHC's exit status, and the state in which it leaves the node.
after_nhc() {
	simulate localhost "$@"
	status=0
	setsid --wait nhc -D "$work" -l "$work/nhc.log" HELPERDIR="$work/helpers" HOSTNAME=n1 \
		NHC_RM=slurm >/dev/null || status=$?
	echo "$status $(node_state n1)"
}

drained='1 drain* NHC: gpumemstress:'
expect 'sound GPUs' '0 idle none' "$(after_nhc)"
expect 'a busy GPU' '0 idle none' "$(after_nhc jobs=1)"
expect 'a broken driver' "$drained driver-error: the drivers library *" \
	"$(after_nhc "$broken_driver")"
expect 'a mended driver' '0 idle* none' "$(after_nhc)"
await 'the node answers' 'idle none' node_state n1
expect 'a fault' "$drained wrong-data: *GPU 1: *" "$(after_nhc "1/$stuck_bit")"
expect 'a fault that went away' "$drained wrong-data: *" "$(after_nhc)"
rm failure
expect 'a missing GPU' "$drained missing: *" "$(after_nhc gpus=1)"
rm failure
expect 'a repaired node' '0 idle* none' "$(after_nhc)"
