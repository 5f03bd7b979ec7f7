# Alert rules for the metrics of gpumemstress.timer. Name this file under rule_files.
groups:
  - name: gpumemstress
    rules:
      # Many faults come and go, so a later pass does not clear this for a day. A miscompile
      # that `probe` finds is the same on every GPU with that driver, and has its own alert.
      - alert: GpuFailed
        expr: >
          max_over_time(gpumemstress_gpu_verdict{verdict="fail", code!="undefined-behaviour"}[1d])
          unless on (instance, command, gpu)
          max_over_time(gpumemstress_gpu_cause{command="probe", cause="compiler"}[1d])
        labels:
          severity: critical
        annotations:
          summary: 'GPU {{ $labels.gpu }} of {{ $labels.instance }} failed: {{ $labels.code }}'

      # These two go with GpuFailed, and say where to look: memory, arithmetic, a link, and so on.
      - alert: GpuFaultCause
        expr: max_over_time(gpumemstress_gpu_cause{command!="probe"}[1d])
        labels:
          severity: info
        annotations:
          summary: 'The wrong data of GPU {{ $labels.gpu }} of {{ $labels.instance }} has the cause {{ $labels.cause }}'

      - alert: GpuLinkCorrupts
        expr: sum without (result) (max_over_time(gpumemstress_peer_bad_words[1d])) > 0
        labels:
          severity: info
        annotations:
          summary: 'Data from GPU {{ $labels.from }} to GPU {{ $labels.to }} of {{ $labels.instance }} arrived wrong'

      - alert: GpuDriverMiscompiles
        expr: count by (instance, probe) (gpumemstress_gpu_probe{finding="compiler"})
        labels:
          severity: warning
        annotations:
          summary: 'The driver of {{ $labels.instance }} miscompiles {{ $labels.probe }}'

      - alert: GpuMissing
        expr: gpumemstress_run_verdict{code="missing"}
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} has lost a GPU'

      - alert: GpuCheckBroken
        expr: gpumemstress_run_verdict{verdict="inconclusive", code!~"busy|no-memory"}
        labels:
          severity: critical
        annotations:
          summary: 'The GPUs of {{ $labels.instance }} cannot be tested: {{ $labels.code }}'

      # Among these are xid, link (PCIe or NVLink), low-rate, slow-sm, partial and unwatched.
      # ecc-history is about old errors that were repaired, and would fire for the card's life.
      # known-miscompile would fire for the driver's, and says nothing of the card.
      - alert: GpuWarning
        expr: gpumemstress_gpu_warning{code!~"ecc-history|known-miscompile"} or gpumemstress_run_warning
        labels:
          severity: warning
        annotations:
          summary: 'The GPU check of {{ $labels.instance }} warns of {{ $labels.code }}'

      - alert: GpuCheckStale
        expr: time() - gpumemstress_last_run_timestamp_seconds{command="check"} > 3 * 3600
        labels:
          severity: warning
        annotations:
          summary: 'No GPU check has run on {{ $labels.instance }} for three hours'

      - alert: GpuAlwaysBusy
        expr: sum without (code) (gpumemstress_gpu_verdict{code=~"busy|no-memory"})
        for: 7d
        labels:
          severity: info
        annotations:
          summary: 'GPU {{ $labels.gpu }} of {{ $labels.instance }} was too busy to test for a week'
