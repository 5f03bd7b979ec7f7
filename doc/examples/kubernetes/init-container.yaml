# A pod whose work starts only once its GPUs have passed. Copy initContainers into your own.
# When they fail, kubectl describe pod gives the reason as the init container's message.
# Not for GPUs that pods share by time-slicing or MPS: the check ends as busy while another has one.
apiVersion: v1
kind: Pod
metadata:
  name: training
spec:
  # Otherwise the check is repeated until it passes, which a fault that comes and goes will allow.
  restartPolicy: Never
  initContainers:
    - name: gpumemstress
      image: registry.example.org/gpumemstress:0.3.0
      # The limit allows for a driver that takes a minute each time that it starts.
      args: [check, --stop-on-error, --timeout, 7m, --format, line]
      terminationMessagePolicy: FallbackToLogsOnError
      resources:
        limits:
          # As many as the work asks for: the kubelet then hands it these very GPUs.
          nvidia.com/gpu: 1
      securityContext:
        runAsNonRoot: true
        readOnlyRootFilesystem: true
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        seccompProfile: {type: RuntimeDefault}
  containers:
    - name: training
      image: registry.example.org/training:1
      resources:
        limits:
          nvidia.com/gpu: 1
