# Prometheus's alert rules for Citadels. They expect the nodes to be scraped as the job `citadels`.
groups:
  - name: citadels
    rules:
      - alert: CitadelsNodeDown
        expr: up{job="citadels"} == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: CitadelsDatabaseDown
        expr: citadels_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations: {summary: "{{ $labels.instance }} cannot reach its database."}

      # A series appears with its first refusal, which `increase` alone would miss.
      - alert: CitadelsCallsFail
        expr: >
          increase(citadels_refusals_total{reason=~"INTERNAL|GAME_UNREADABLE"}[10m]) > 0
          or (citadels_refusals_total{reason=~"INTERNAL|GAME_UNREADABLE"}
              unless citadels_refusals_total offset 10m)
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.call }} failed with {{ $labels.reason }}: see the log."}

      - alert: CitadelsOverloaded
        expr: sum by (instance) (rate(citadels_refusals_total{reason="OVERLOADED"}[5m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} turns calls away: add workers or nodes."}

      - alert: CitadelsMovesSlow
        expr: >
          histogram_quantile(0.99,
            sum by (instance, le) (rate(citadels_call_seconds_bucket{call="MakeMove"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Over 1% of moves take more than 250 ms on {{ $labels.instance }}."}

      - alert: CitadelsJobsLate
        expr: max by (kind) (citadels_job_lag_seconds) > 300
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "Jobs of the kind {{ $labels.kind }} wait over five minutes."}

      - alert: CitadelsJobsFail
        expr: sum by (kind) (increase(citadels_job_failures_total[2h])) > 0
        labels: {severity: warning}
        annotations: {summary: "Jobs of the kind {{ $labels.kind }} fail: see the log."}

      - alert: CitadelsProjectionBehind
        expr: min by (projection) (min_over_time(citadels_projection_lag[10m])) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "The projection {{ $labels.projection }} has not caught up."}

      # It never fires for a database of which Citadels has taken no backup.
      - alert: CitadelsBackupOld
        expr: min(citadels_backup_age_seconds) > 26 * 3600
        labels: {severity: warning}
        annotations: {summary: "The last backup is more than a day old."}
