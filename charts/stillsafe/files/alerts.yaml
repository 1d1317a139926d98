groups:
  - name: stillsafe
    rules:
      - alert: StillsafeServiceMissing
        expr: (count(count by (service) (stillsafe_consumer_lag)) or vector(0)) < 9
        for: 5m
        labels: { severity: critical }
        annotations: { summary: 'At least one of the nine services has no running replica.' }
      - alert: StillsafeFallingBehind
        expr: max by (service) (min_over_time(stillsafe_consumer_lag[30m])) > 500
        for: 5m
        labels: { severity: warning }
        annotations: { summary: '{{ $labels.service }} has had over 500 events waiting for half an hour.' }
      - alert: StillsafeEventsParked
        expr: max by (service) (stillsafe_parked_events) > 0
        labels: { severity: warning }
        annotations: { summary: '{{ $labels.service }} parked events. Run `stillsafe parked`.' }
      - alert: StillsafeSourceStale
        expr: min by (source) (stillsafe_source_age_seconds{source=~"osv|npm|pypi"}) > 3 * 3600
        labels: { severity: critical }
        annotations: { summary: '{{ $labels.source }} has not answered for three hours. Certification lapses at 72.' }
      - alert: StillsafeAlertsSlow
        expr: histogram_quantile(0.95, sum by (le) (rate(stillsafe_time_to_alert_seconds_bucket{cause=~"release|advisory"}[30m]))) > 120
        for: 15m
        labels: { severity: warning }
        annotations: { summary: 'Alerts take over two minutes to arrive.' }
      - alert: StillsafeDeliveriesFailing
        expr: sum(increase(stillsafe_failed_deliveries_total[30m])) > 5
        labels: { severity: warning }
        annotations: { summary: 'A channel keeps refusing alerts. Run `stillsafe alerts --failed`.' }
