#!/bin/sh
# The decisions of the example scripts, with stand-ins for gpumemstress, Slurm and NHC.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/common.sh"
need bash flock setsid timeout
make_scratch
cd "$work"

script bin/gpumemstress <<'EOF'
echo "${CUDA_VISIBLE_DEVICES-all visible}: $*" >checked
[ -z "${HELD_UNTIL-}" ] || timeout 120 sh -c 'until [ -e "$HELD_UNTIL" ]; do sleep 0.1; done'
case $* in
*,peer*) LINE=${LINKS_LINE:-$LINE} STATUS=${LINKS_STATUS:-$STATUS} ;;
esac
[ -z "$LINE" ] || echo "$LINE"
exit "$STATUS"
EOF
script bin/sinfo <<'EOF'
echo sinfo >>asked
case $* in
*%G) echo "$GRES" ;;
*%E) echo "$DRAINED" ;;
esac
exit "$SINFO_STATUS"
EOF
script bin/squeue <<'EOF'
echo squeue >>asked
echo "$JOBS"
EOF
script bin/scontrol <<'EOF'
echo scontrol >>asked
echo "$*" >drained
exit "$SCONTROL_STATUS"
EOF
script bin/logger <<'EOF'
echo "$*" >logged
EOF

export STATUS=1 LINE='wrong-data: GPU 1' GRES=gpu:2 DRAINED='' JOBS='' SINFO_STATUS=0 \
	SCONTROL_STATUS=0 SLURMD_NODENAME=n1 GPUMEMSTRESS_LOCK="$work/lock" SLURM_JOB_GPUS=1 \
	GPUMEMSTRESS_RECORDS=

# health STATUS LINE [OPTION]...
health() {
	status=$1 line=$2
	shift 2
	outcome env STATUS="$status" LINE="$line" gpumemstress-health "$@"
}

while read -r status code class; do
	expect "$code is class $class" "$class $code: why" "$(health "$status" "$code: why")"
done <<'EOF'
0 pass 0
0 thermal 0
1 wrong-data 1
1 missing 1
1 limit 1
2 no-driver 1
2 driver-error 1
2 no-proof 1
2 a-future-code 1
2 busy 2
2 no-memory 2
2 deadline 3
2 interrupted 3
2 skipped 3
EOF
for status in 0 1 64 127; do
	expect "status $status with no verdict" "3 no-answer: *$status*" "$(health $status '')"
done

expect 'a broken driver' '1 no-driver:*' "$(health 2 'no-driver: why' --remember failure)"
expect 'is not remembered' '0 pass:*' "$(health 0 'pass: why' --remember failure)"
expect 'a failure' '1 hang: why' "$(health 1 'hang: why' --remember failure)"
expect 'is remembered' '1 hang: why' "$(health 0 'pass: why' --remember failure)"

# hook NAME [VARIABLE=VALUE]...: prints "STATUS|the check it ran|how it drained".
hook() {
	name=$1 status=0
	shift
	: >checked
	: >drained
	env "$@" "$examples/slurm/$name" || status=$?
	echo "$status|$(cat checked)|$(cat drained)"
}

drain='update nodename=n1 state=drain reason='
expect 'a fault' "0|*|${drain}gpumemstress: $LINE" "$(hook health-check)"
expect 'a pass' '0|* --timeout 7m *,peer|' "$(hook health-check STATUS=0 LINE=pass:)"
expect 'one GPU has no links' '0|*,compute|' "$(hook health-check STATUS=0 LINE=pass: GRES=gpu:1)"
expect 'a bad link' "0|*|${drain}gpumemstress: wrong-data: link" \
	"$(hook health-check STATUS=0 LINE=pass: LINKS_STATUS=1 LINKS_LINE='wrong-data: link')"
expect 'links that busy GPUs keep from being tested' '0|?*|' \
	"$(hook health-check STATUS=2 LINE=busy: LINKS_LINE=busy:)"
expect 'a silent driver' "0|*|$drain*deadline:" "$(hook health-check STATUS=2 LINE=deadline:)"
expect 'no program' "0|*|$drain*no-answer:*" "$(hook health-check STATUS=127 LINE=)"
expect 'it cannot drain' '1|*' "$(hook health-check SCONTROL_STATUS=1)"
expect 'no controller' '1||' "$(hook health-check SINFO_STATUS=1)"
expect 'a drained node is left alone' '0||' "$(hook health-check DRAINED='new fan')"
expect 'a node with a job is left alone' '0||' "$(hook health-check JOBS=17)"

# The epilog goes by what the last health check found.
for name in health-check epilog; do
	expect "$name, no GPUs" '0||' "$(hook $name GRES='(null)')"
done
for name in health-check epilog; do
	expect "$name, MIG" '0||' "$(hook $name GRES='gpu:a100:1,gpu:nvidia_a100_1g.10gb:7')"
done
for name in health-check epilog; do
	expect "$name, several types" '*--expect-gpus 7 *' \
		"$(hook $name GRES='gpu:h100:4(S:0,2),shard:32(S:0-1),gpu:a40:2,gpu:t4')"
done

rm asked lock.gpus
expect 'epilog, pass' '0|* --timeout 7m --format line --device 1|' "$(hook epilog STATUS=0 LINE=pass:)"
expect 'epilog, a given count' '*--expect-gpus 4 *' "$(hook epilog GPUMEMSTRESS_GPUS=4)"
expect 'epilog, busy' '0|?*|' "$(hook epilog STATUS=2 LINE=busy:)"
expect 'epilog, silent driver' '1|?*|' "$(hook epilog STATUS=2 LINE=deadline:)"
expect 'epilog, no program' '1|?*|' "$(hook epilog STATUS=127 LINE=)"
expect 'epilog, a slice' '0||' "$(hook epilog CUDA_VISIBLE_DEVICES=MIG-1234)"
expect 'a job without GPUs' '0||' "$(hook epilog SLURM_JOB_GPUS=)"
expect "the epilog takes the job's GPUs" '1|all visible: * --device 0,3|' \
	"$(hook epilog SLURM_JOB_GPUS=0,3 CUDA_VISIBLE_DEVICES=0,3)"
expect 'it logs why' "*gpumemstress: $LINE" "$(cat logged)"
expect 'the prolog' '0||' "$(hook prolog)"
[ ! -e asked ] || fail "the prolog or the epilog ran $(cat asked)"
expect "the health check adds the epilog's reason" "0||${drain}Epilog error; gpumemstress: $LINE" \
	"$(hook health-check DRAINED='Epilog error')"
expect 'only once' '0||' "$(hook health-check DRAINED='Epilog error')"

expect 'a slow check is left to run' '0|*|' \
	"$(hook health-check GPUMEMSTRESS_WAIT=1 HELD_UNTIL=slurm-go)"
touch slurm-go
await 'and drains when it ends' "${drain}gpumemstress: $LINE" cat drained

nhc() {
	# shellcheck disable=SC2016
	outcome env GPUMEMSTRESS_FAILURE="$work/nhc-failure" "$@" \
		bash -c 'die() { echo "$2"; }; . "$0"; check_gpumemstress' \
		"$examples/nhc/gpumemstress.nhc"
}

expect 'NHC, pass' '0 ' "$(nhc STATUS=0 LINE=pass:)"
expect 'NHC, busy' '0 ' "$(nhc STATUS=2 LINE=busy:)"
expect 'NHC gets no quote' '1 gpumemstress: no-gpu: its' "$(nhc STATUS=2 LINE="no-gpu: it's")"
expect 'NHC, fault' "1 gpumemstress: $LINE" "$(nhc)"
expect 'NHC, after a fault' "1 gpumemstress: $LINE" "$(nhc STATUS=0 LINE=pass:)"

# A driver that is slower than NHC allows: each run gives the answer of the check before.
slow_nhc() {
	nhc GPUMEMSTRESS_WAIT=1 HELD_UNTIL=nhc-go "$@"
}

rm nhc-failure nhc-failure.last checked
expect 'NHC, a slow driver' '0 ' "$(slow_nhc STATUS=2 LINE=driver-error:)"
await 'its check has begun' 'all visible*' cat checked
expect 'NHC, while that check runs' '0 ' "$(slow_nhc)"
touch nhc-go
flock nhc-failure.lock rm nhc-go
expect 'NHC, once it has ended' '1 gpumemstress: driver-error:' "$(slow_nhc STATUS=0 LINE=pass:)"
touch nhc-go
await 'the next check passes' '0 pass:' cat nhc-failure.last
