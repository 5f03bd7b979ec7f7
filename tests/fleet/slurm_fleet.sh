#!/bin/sh
# The job over many nodes, on a real Slurm.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/cluster.sh"
need jq
isolate
start_cluster

# Sets $job and its $status.
run_job() {
	status=0
	job=$(sbatch --parsable --wait --nodes=3 --gres=gpu:2 "$examples/slurm/fleet.sbatch" \
		--retention-wait 0.1) || status=$?
	cat "gpumemstress-$job.out"
}

verdict() {
	echo "$status $(jq -r '"\(.verdict) \(.code): \(.reason)"' "gpumemstress-$job/report.json")"
}

records() {
	jq -rs "$1 | join(\" \")" "gpumemstress-$job"/records/*.json
}

# The first is an earlier job's, and the second is not the script's to remove.
mkdir gpumemstress-00 gpumemstress-0
touch gpumemstress-00/in-history

run_job
expect 'a sound fleet' '0 pass *' "$(verdict)"
expect 'each node tested its own GPUs' 'host1 host2 host3 6' \
	"$(records '[.[].host.name, ([.[].gpus[].uuid] | unique | length)]')"

simulate host2 host=2 "1/$stuck_bit"
run_job
expect 'a fault' '1 fail wrong-data: *host2*' "$(verdict)"

expect 'the history has the pass and the fault' '*/failed/*.json */weekly/*.json' \
	"$(echo gpumemstress-history/host2/*/*)"
expect 'and a report' '*wrong-data*' "$(cat gpumemstress-history.html)"

simulate host2 host=2 gpus=1
run_job
expect 'a missing GPU' '1 fail missing: *host2*' "$(verdict)"

simulate host2 host=2
srun --nodes=3 --gres=gpu:2 --exclusive --kill-on-bad-exit=0 --wait=0 \
	gpumemstress-keep burn-in stress --duration 1 --expect-gpus 2 --format line
expect 'a burn-in leaves a record of each node' 3 "$(find burn-in -name '*.json' | wc -l)"

mv bin/gpumemstress bin/gpumemstress.real

# lose_host3 WHAT COMMAND: that node runs COMMAND in place of the program.
lose_host3() {
	script bin/gpumemstress <<-EOF
		[ "\$(uname -n)" = host3 ] || exec gpumemstress.real "\$@"
		$2
	EOF
	run_job
	expect "$1" '1 fail missing: host3: it left no record' "$(verdict)"
	expect "$1: the others finish" 'pass pass' "$(records 'map(.verdict)')"
}

lose_host3 'the program is killed' 'kill -KILL $$'
lose_host3 'a node goes down' 'scontrol update nodename=n3 state=down reason=power; sleep 600'

set -- gpumemstress-*/in-history
expect 'five jobs keep their folders, and no other folder is removed' '5 gpumemstress-0' \
	"$# $(ls -d gpumemstress-0)"
