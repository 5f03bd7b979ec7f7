# What node-problem-detector's pods need to run the check. Set the image, which must also have
# gpumemstress, gpumemstress-health and gpumemstress-keep; then:
#   kubectl -n kube-system patch daemonset node-problem-detector --patch-file node-problem-detector.yaml
spec:
  template:
    spec:
      # These pods see GPUs that belong to others. Without this, NVML hides the jobs on them, and
      # one that holds little memory so far would find the rest taken by the check.
      hostPID: true
      # This gives the pod its node's name, which the records carry.
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      volumes:
        - {name: gpumemstress, hostPath: {path: /var/lib/gpumemstress, type: DirectoryOrCreate}}
      runtimeClassName: nvidia
      containers:
        - name: node-problem-detector
          image: registry.example.org/node-problem-detector-gpumemstress:0.3.0
          env:
            - {name: NVIDIA_VISIBLE_DEVICES, value: all}
            - {name: NVIDIA_DRIVER_CAPABILITIES, value: "compute,utility"}
            - {name: GPUMEMSTRESS_RECORDS, value: /var/lib/gpumemstress}
          volumeMounts:
            - {name: gpumemstress, mountPath: /var/lib/gpumemstress}
