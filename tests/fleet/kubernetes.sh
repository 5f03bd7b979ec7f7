#!/bin/sh
# The Job and the init container: validated by a real API server, and their commands run here.

# shellcheck source-path=SCRIPTDIR
. "$TOP_SRCDIR/tests/fleet/api_server.sh"
isolate
start_api_server
kubectl create serviceaccount default
kubectl label namespace default pod-security.kubernetes.io/warn=baseline

validate() {
	kubectl create --dry-run=server --validate=strict --warnings-as-errors "$@"
}

expect 'a mistake would show' '1 ' \
	"$(sed s/backoffLimit/backofLimit/ "$examples/kubernetes/job.yaml" | outcome validate -f -)"

# try FILE CONTAINER: runs the container's arguments on as many GPUs as it asks for.
try() {
	manifest=$examples/kubernetes/$1
	arguments=$(validate -f "$manifest" --output="jsonpath={$2.args[*]}")
	gpus=$(validate -f "$manifest" --output="jsonpath={$2.resources.limits.nvidia\.com/gpu}")
	simulate localhost "gpus=$gpus"
	# shellcheck disable=SC2086 # they are several
	expect "$1, sound GPUs" '0 *[Pp][Aa][Ss][Ss]:*' "$(outcome gpumemstress $arguments)"
	simulate localhost "gpus=$gpus" "0/$stuck_bit"
	# shellcheck disable=SC2086
	expect "$1, a fault" '1 *wrong-data*' "$(outcome gpumemstress $arguments)"
}

try job.yaml '.spec.template.spec.containers[0]'
expect 'the claim for its records' '0 *' "$(outcome validate -f "$examples/kubernetes/records.yaml")"
expect 'the Job keeps them there, under the name of its node' \
	'gpumemstress-keep /records /records gpu-node-1' \
	"$(validate -f "$examples/kubernetes/job.yaml" --output=jsonpath='{..command[*]} {..mountPath} {.spec.template.spec.hostname}')"
try init-container.yaml '.spec.initContainers[0]'

# The patch must fit node-problem-detector's DaemonSet, and let the check see other pods' jobs.
kubectl create -f - <<'END'
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: node-problem-detector}
spec:
  selector: {matchLabels: {app: detector}}
  template:
    metadata: {labels: {app: detector}}
    spec: {containers: [{name: node-problem-detector, image: detector}]}
END
expect 'the patch for node-problem-detector' 'true all' \
	"$(kubectl patch daemonset node-problem-detector --dry-run=server \
		--patch-file "$examples/kubernetes/node-problem-detector.yaml" --output=jsonpath='{.spec.template.spec.hostPID} {.spec.template.spec.containers[0].env[0].value}')"
