#!/bin/sh
# Checks every node of a job at once, and ends in one report that compares their GPUs.
#
#   sbatch --nodes=32 --gres=gpu:8 fleet.sbatch [OPTION of gpumemstress check]...
#
# Submit it from a folder that all nodes share. The job fails unless every node left a good record.
# gpumemstress-history keeps a year of records from such jobs, and gets a report on all of them.
#
#SBATCH --job-name=gpumemstress
#SBATCH --output=gpumemstress-%j.out
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --time=20
#SBATCH --no-kill
#SBATCH --no-requeue

folder=gpumemstress-$SLURM_JOB_ID
mkdir -p "$folder/records" || exit

# A node that fails or dies must stop neither the others nor the report, and one that hangs must
# leave time for it.
# shellcheck disable=SC2016 # each node expands these itself
srun --label --no-kill --kill-on-bad-exit=0 --wait=0 --time=17 sh -c '
	records=$1 && shift
	exec gpumemstress-keep gpumemstress-history check --level standard --timeout 15m \
		--format line ${SLURM_GPUS_ON_NODE:+--expect-gpus "$SLURM_GPUS_ON_NODE"} \
		--output "$records/$SLURMD_NODENAME.json" "$@"' fleet.sbatch "$folder/records" "$@"

# Records carry host names, which need not be Slurm's names for the nodes.
hosts=$(sinfo --noheader --all --Node --nodes="$SLURM_JOB_NODELIST" --format=%n |
	sort -u | paste -s -d , -)

# The history has the records that matter, so only the last five of these jobs keep their folders.
: >"$folder/in-history"
printf '%s\n' gpumemstress-*/in-history | sort -t - -k 2,2nr | sed '1,5d; s|/in-history$||' |
	while read -r old; do rm -rf "$old"; done

# An old record must not stand in for a node that left none today, so the job's verdict is apart.
printf 'history: '
gpumemstress compare --fleet gpumemstress-history --format line --output gpumemstress-history.html

exec gpumemstress compare --fleet --expect-hosts "$hosts" "$folder/records" \
	--output "$folder/report.json"
