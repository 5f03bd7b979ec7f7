#!/bin/sh
# The epilog, run by a real Slurm after real jobs.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/cluster.sh"
isolate
echo "Epilog=$work/epilog" >slurm.conf
start_cluster

# run_hook NAME [VARIABLE=VALUE]...: on n1, without Slurm's asking, and so at a known time.
run_hook() {
	name=$1
	shift
	# shellcheck disable=SC2016
	env SLURMD_NODENAME=n1 "$@" unshare --uts sh -c 'hostname host1 && "./$0"' "$name"
}

# It tells the epilog how many GPUs the node has.
run_hook health-check

# after_job WHAT STATE GPUS [SETTING]...: the state of n1 once a job with that many GPUs has ended.
after_job() {
	case=$1 state=$2 gpus=$3
	shift 3
	simulate host1 "$@"
	rm -f n1.epilog
	srun --quiet --immediate=60 --nodelist=n1 --gres="gpu:$gpus" true
	await "$case: the epilog ends" '[01]' cat n1.epilog
	if [ "$state" = 'idle none' ]; then
		await "$case: the job is gone" '' squeue --noheader --states=completing
	else
		await "$case: Slurm drains the node" 'drain Epilog error' node_state n1
		run_hook health-check
	fi
	expect "$case" "$state" "$(node_state n1)"
	[ "$state" = 'idle none' ] || resume n1
}

drained='drain Epilog error; gpumemstress:'
after_job 'sound GPUs' 'idle none' 2
after_job 'a fault' "$drained wrong-data: *GPU 1: *" 2 "1/$stuck_bit"
after_job "a fault in the job's one GPU" "$drained wrong-data: *GPU 0: *" 1 "0/$stuck_bit"
after_job 'a fault in the other GPU' 'idle none' 1 "1/$stuck_bit"
after_job 'a job without GPUs' 'idle none' 0 "$stuck_bit"
after_job 'a busy GPU' 'idle none' 2 1/jobs=1
after_job 'a fault beside a busy GPU' "$drained wrong-data: *" 2 0/jobs=1 "1/$stuck_bit"
after_job 'a broken driver' "$drained driver-error: *" 1 "$broken_driver"
after_job 'a missing GPU' "$drained missing: *1 GPU found, 2 expected" 1 gpus=1
after_job 'a display card that Slurm ignores' 'idle none' 1 gpus=3 0/display=1 "0/$stuck_bit"
after_job "the job's GPU after a display card" "$drained wrong-data: *GPU 0: *" 1 gpus=3 0/display=1 \
	"1/$stuck_bit"
after_job 'a hang' "$drained hang: *" 1 hang=3

simulate host1
controller=$(cat slurmctld.pid)
kill -STOP "$controller"
expect 'the epilog needs no controller' '0 ' "$(outcome run_hook epilog SLURM_JOB_GPUS=0,1)"
kill -CONT "$controller"

# While one job keeps GPU 0, a second gets GPU 1, which its own processes know as their first.
simulate host1 "$stuck_bit"
sbatch --quiet --nodelist=n1 --gres=gpu:1 --wrap='touch started; sleep 600'
await 'the first job runs' started ls started
srun --quiet --immediate=60 --nodelist=n1 --gres=gpu:1 true
await 'the node is draining' 'drng Epilog error' node_state n1
run_hook health-check
expect "only the second job's GPU is named" 'drng *; gpumemstress: wrong-data: *GPU 1: *' \
	"$(node_state n1)"
scancel --me
await 'the first job is gone' 'drain *' node_state n1
run_hook health-check
expect 'the next fault is added' 'drain *gpumemstress: wrong-data: *GPU 0: *' "$(node_state n1)"
