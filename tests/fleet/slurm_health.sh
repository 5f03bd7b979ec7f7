#!/bin/sh
# The health check and the prolog, run by a real Slurm.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/cluster.sh"
isolate
cat >slurm.conf <<EOF
HealthCheckProgram=$work/health-check
HealthCheckInterval=2
Prolog=$work/prolog
EOF
start_cluster

# The first of the two may have begun before the last change.
await_two_checks() {
	rm -f "$1.health-check"
	await "$1 is checked" '0?0*' cat "$1.health-check"
}

simulate host1 "1/$stuck_bit"
simulate host2 "$broken_driver"
simulate host3 gpus=1
await 'a fault' 'drain gpumemstress: wrong-data: *GPU 1: *' node_state n1
await 'a broken driver' 'drain gpumemstress: driver-error: *' node_state n2
await 'a missing GPU' 'drain gpumemstress: missing: *1 GPU found, 2 expected' node_state n3

simulate host1 "trace=$work/sound.trace"
simulate host2 jobs=1
await_two_checks n1
expect 'a pass resumes no node' 'drain gpumemstress: wrong-data: *' "$(node_state n1)"
scontrol update nodename=n3 state=drain reason='new fan'
resume n1
resume n2
for node in n1 n2 n3; do
	await_two_checks $node
done
expect 'sound GPUs were tested' '*launch*' "$(grep -m 1 launch sound.trace)"
expect 'sound GPUs' 'idle none' "$(node_state n1)"
expect 'busy GPUs' 'idle none' "$(node_state n2)"
expect "an administrator's reason stays" 'drain new fan' "$(node_state n3)"

simulate host2 bad-peer=1:0:100
await 'a bad link' 'drain gpumemstress: wrong-data: *GPU 0 (and 1): *' node_state n2
simulate host2 1/jobs=1
resume n2
await_two_checks n2
expect 'a busy GPU, which leaves the other no link' 'idle none' "$(node_state n2)"

# This check keeps the GPUs for longer than Slurm allows, and a job arrives meanwhile.
cp bin/gpumemstress bin/gpumemstress.real
script bin/held <<EOF
if [ "\$(uname -n)" = host1 ]; then
	touch "$work/checking"
	until [ -e "$work/go-on" ]; do sleep 0.1; done
fi
exec gpumemstress.real "\$@"
EOF
mv bin/held bin/gpumemstress
await 'a check is under way' checking ls checking
sbatch --quiet --nodelist=n1 --gres=gpu:1 --wrap='touch started; sleep 600'
await 'the job has the node' 'mix none' node_state n1
sleep 65
[ ! -e started ] || fail 'the job started while the check held the GPUs'
expect 'a slow check drains no node' 'mix none' "$(node_state n1)"
touch go-on
await 'the job starts after the check' started ls started

rm checking
await_two_checks n1
[ ! -e checking ] || fail 'GPUs were checked under a job'
