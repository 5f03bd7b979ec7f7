# shellcheck shell=sh
# A real Slurm cluster of three nodes, n1 to n3, each with its own host name and two simulated GPUs.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/common.sh"
need munged mungekey slurmctld slurmd sbatch scontrol

# Slurm gives a hook an environment of its own, so each needs a wrapper to find the scratch folder.
wrap_hook() {
	script "$work/$1" <<-EOF
		export SLURM_CONF="$SLURM_CONF" GPUMEMSTRESS_LOCK="$work/\$SLURMD_NODENAME.lock"
		export GPUMEMSTRESS_RECORDS="$work/records"
		export PATH="$work/bin:$(dirname "$(command -v scontrol)")"
		"$examples/slurm/$1" 2>>"$work/hooks.log"
		status=\$?
		echo \$status >>"$work/\$SLURMD_NODENAME.$1"
		exit \$status
	EOF
}

configure_cluster() {
	# Slurm wants a device file for each GPU, and takes any.
	printf 'Name=gpu File=%s\n' /dev/null /dev/zero >gres.conf
	cat >>slurm.conf <<-EOF
		ClusterName=test
		SlurmctldHost=localhost(127.0.0.1)
		CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
		AuthInfo=socket=$work/munge.socket
		SlurmUser=root
		MailProg=/bin/true
		ProctrackType=proctrack/linuxproc
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=batch_sched_delay=0,sched_interval=1
		SlurmdParameters=config_overrides
		GresTypes=gpu
		StateSaveLocation=$work/state
		SlurmctldPidFile=$work/slurmctld.pid
		SlurmdPidFile=$work/%n.pid
		SlurmdSpoolDir=$work/%n.spool
		NodeName=DEFAULT CPUs=2 Gres=gpu:2
		NodeName=n[1-3] NodeHostname=host[1-3] NodeAddr=127.0.0.1 Port=[17001-17003]
		PartitionName=all Nodes=ALL Default=YES
	EOF
}

start_node() {
	simulate "host$1" "host=$1"
	# shellcheck disable=SC2016
	unshare --uts sh -c 'hostname "host$0" && exec slurmd -D -N "n$0"' "$1" >"n$1.log" 2>&1 &
}

# Keeps what the test has put in slurm.conf.
start_cluster() {
	export SLURM_CONF="$work/slurm.conf"
	configure_cluster
	for hook in prolog epilog health-check; do
		wrap_hook $hook
	done
	# Nothing goes to the system's log.
	echo true | script bin/logger
	# The daemons look up their own host names.
	echo '127.0.0.1 localhost host1 host2 host3' >hosts
	mount --bind hosts /etc/hosts
	mungekey --keyfile=munge.key
	munged --foreground --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
		--pid-file="$work/munge.pid" --seed-file="$work/munge.seed" >munge.log 2>&1 &
	await 'munge is up' 'MUNGE:*' munge --no-input --socket="$work/munge.socket"
	slurmctld -D >slurmctld.log 2>&1 &
	await 'the controller is up' '*UP*' scontrol ping
	for number in 1 2 3; do
		start_node $number
	done
	await 'the nodes are up' '3 idle' sinfo --noheader --format='%D %t'
}

node_state() {
	sinfo --noheader --nodes="$1" --format='%t %E'
}

resume() {
	scontrol update nodename="$1" state=resume
	await "$1 is back" 'idle none' node_state "$1"
}
