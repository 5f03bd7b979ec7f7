#!/bin/sh
# The plugin, run by the real node-problem-detector, which reports to a real API server.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/api_server.sh"
need node-problem-detector
isolate
start_api_server
echo '{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "n1"}}' | kubectl create -f -

sed -e "s|/usr/local/bin/|$work/bin/|; s|\"1h\"|\"2s\"|" \
	-e "s|/run/[^\"]*|$work/failure\", \"--timeout\", \"4\", \"--stall-timeout\", \"2|" \
	"$examples/kubernetes/node-problem-detector.json" >plugin.json
simulate localhost
node-problem-detector --config.custom-plugin-monitor=plugin.json --hostname-override=n1 \
	--apiserver-override="https://127.0.0.1:6443?inClusterConfig=false&auth=$KUBECONFIG" \
	--port=0 --prometheus-port=0 >detector.log 2>&1 &

condition() {
	found='.status.conditions[?(@.type=="GPUMemoryProblem")]'
	kubectl get node n1 --output="jsonpath={$found.status} {$found.message}"
}

await 'sound GPUs' 'False *' condition
simulate localhost jobs=1
await 'a busy GPU' 'Unknown busy: *' condition
simulate localhost "$broken_driver"
await 'a broken driver' 'True driver-error: *' condition
simulate localhost call-hang=cuInit
await 'a silent driver, within the time limit' 'Unknown deadline: *' condition
simulate localhost hang=3
await 'a hang, within the time limit' 'True hang: *' condition
simulate localhost "1/$stuck_bit"
rm failure
await 'a fault' 'True wrong-data: *GPU 1: *' condition
simulate localhost
sleep 6
expect 'a fault that went away' 'True wrong-data: *' "$(condition)"
rm failure
await 'a repaired node' 'False *' condition
