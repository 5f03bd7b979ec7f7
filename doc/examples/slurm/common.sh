# shellcheck shell=sh
# What the prolog, the epilog and the health check share. Keep it in the same folder.

# Slurm gives these programs no PATH. Add the folder of its commands if it is another.
export PATH="${PATH:+$PATH:}/usr/local/bin:/usr/bin:/bin"

# With all GPUs visible, they can be counted, and a reason numbers them as the node does. If the
# node has cards that Slurm ignores, name Slurm's here instead: export CUDA_VISIBLE_DEVICES=GPU-...
unset CUDA_VISIBLE_DEVICES

# The health check locks this file while it holds the GPUs' memory.
lock=${GPUMEMSTRESS_LOCK:-/run/gpumemstress-slurm.lock}

# Slurm's guide forbids its commands in a prolog or epilog, so the health check runs them for the
# epilog. It leaves the node's number of GPUs in the first file, and passes on the second's reason.
# shellcheck disable=SC2034 # the hooks use them
count_file=${lock%.lock}.gpus reason_file=${lock%.lock}.reason

# Without the health check, give the epilog that number here, or 0 for a node with MIG slices:
# GPUMEMSTRESS_GPUS=8

# Each node keeps its records in a folder of its own below this one. Leave it empty to keep none.
export GPUMEMSTRESS_RECORDS="${GPUMEMSTRESS_RECORDS-/var/lib/gpumemstress}"

umask 077

open_lock() {
	exec 9>>"$lock"
}

# Checks with the given options. Prints why and fails, unless the GPUs are sound or busy.
check_gpus() {
	line=$(gpumemstress-health "$@")
	case $? in
	0 | 2) return 0 ;;
	esac
	printf 'gpumemstress: %s\n' "${line:-cannot run gpumemstress-health}"
	return 1
}
