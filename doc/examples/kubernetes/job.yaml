# Tests all GPUs of one node, and the links between them.
# Create records.yaml once. Set the image and, twice each, the node and the number of GPUs; then:
#   kubectl create -f job.yaml && kubectl logs -f job/gpumemstress
apiVersion: batch/v1
kind: Job
metadata:
  name: gpumemstress
spec:
  # A retry that passed would hide a fault that comes and goes.
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      nodeSelector:
        kubernetes.io/hostname: gpu-node-1
      # Records name their host, which would otherwise be a new pod each time. It takes no dots.
      hostname: gpu-node-1
      securityContext: {fsGroup: 65534, fsGroupChangePolicy: OnRootMismatch}
      volumes:
        - {name: records, persistentVolumeClaim: {claimName: gpumemstress-records}}
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
        # A suspect node is usually cordoned.
        - {key: node.kubernetes.io/unschedulable, operator: Exists, effect: NoSchedule}
      automountServiceAccountToken: false
      containers:
        - name: gpumemstress
          image: registry.example.org/gpumemstress:0.3.0
          command: [gpumemstress-keep, /records]
          volumeMounts:
            - {name: records, mountPath: /records}
          args: [check, --level, standard, --expect-gpus, "8", --timeout, 15m]
          terminationMessagePolicy: FallbackToLogsOnError
          resources:
            limits:
              nvidia.com/gpu: 8
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
