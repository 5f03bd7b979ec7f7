# Where job.yaml keeps the records of all nodes. Each node takes at most 80 MB.
# Set a storage class that many nodes can mount at once. For a report, mount it in any pod and run:
#   gpumemstress compare --fleet /records
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: gpumemstress-records
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
