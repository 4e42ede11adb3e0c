# Alert rules for Prometheus. operations.md says what to do for each.
groups:
  - name: felt
    rules:
      - alert: FeltHalted
        expr: felt_halted == 1
        labels: { severity: critical }
        annotations: { summary: "The room has halted over lost data at desk {{ $labels.desk }}." }
      - alert: FeltBrokerDown
        expr: felt_broker_up == 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "The broker does not answer." }
      - alert: FeltUnstaffed
        expr: felt_staffed == 0
        for: 30s
        labels: { severity: critical }
        annotations: { summary: "Nobody is at work at desk {{ $labels.desk }}." }
      - alert: FeltProcessDown
        expr: up{job="felt"} == 0 or felt_service_up == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ or $labels.service $labels.instance }} does not report." }
      - alert: FeltLagging
        expr: felt_lag_seconds > 10
        for: 1m
        labels: { severity: critical }
        annotations: { summary: "{{ $labels.stream }} is read {{ $value | humanizeDuration }} late." }
      - alert: FeltBrokerErrors
        expr: rate(felt_broker_errors_total[2m]) > 0
        for: 5m
        labels: { severity: warning }
        annotations: { summary: "The broker keeps failing the {{ $labels.service }}." }
      - alert: FeltSlow
        expr: histogram_quantile(0.99, rate(felt_latency_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "The {{ $labels.service }} takes over 250 ms for one message in a hundred." }
      - alert: FeltBusy
        expr: rate(felt_refusals_total{code="busy"}[5m]) > 1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Players are being told that the room is busy." }
      - alert: FeltDeadLetters
        expr: increase(felt_dead_letters_total[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: "An entry was set aside at desk {{ $labels.desk }}." }
      - alert: FeltNotArchiving
        expr: felt_unarchived_entries > 100000
        for: 15m
        labels: { severity: warning }
        annotations: { summary: "Old rounds are piling up in the broker's memory." }
      - alert: FeltGroupLosing
        expr: increase(felt_group_dropped_entries_total[15m]) > 0
        labels: { severity: warning }
        annotations: { summary: "Trimming no longer waits for the group {{ $labels.group }} on {{ $labels.stream }}." }
