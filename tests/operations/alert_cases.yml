# For `promtool test rules`. A series has a value for each minute.
rule_files: [../../deploy/monitoring/alerts.yml]
tests:
  - name: A busy site that is well raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="citadels"}', values: 1+0x40}
      - {series: citadels_database_up, values: 1+0x40}
      - {series: 'citadels_refusals_total{reason="INTERNAL"}', values: 1+0x40}
      - {series: 'citadels_refusals_total{reason="NOT_YOUR_MOVE"}', values: 0+600x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="0.25"}', values: 0+999x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="1.0"}', values: 0+1000x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="+Inf"}', values: 0+1000x40}
      - {series: 'citadels_job_lag_seconds{kind="backup"}', values: 1+0x40}
      - {series: 'citadels_job_failures_total{kind="backup"}', values: 0+0x40}
      - {series: 'citadels_projection_lag{projection="ratings"}', values: 0+0x25 3+0x15}
      - {series: citadels_backup_age_seconds, values: -1+0x40}
    promql_expr_test:
      - {expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: []}

  - name: Each fault raises its alert
    interval: 1m
    input_series:
      - {series: 'up{job="citadels"}', values: 0+0x40}
      - {series: citadels_database_up, values: 0+0x40}
      - {series: 'citadels_refusals_total{reason="INTERNAL"}', values: _x28 1+0x10}
      - {series: 'citadels_refusals_total{reason="OVERLOADED"}', values: 0+60x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="0.25"}', values: 0+950x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="1.0"}', values: 0+1000x40}
      - {series: 'citadels_call_seconds_bucket{call="MakeMove",le="+Inf"}', values: 0+1000x40}
      - {series: 'citadels_job_lag_seconds{kind="backup"}', values: 0+60x40}
      - {series: 'citadels_job_failures_total{kind="backup"}', values: 0+0x10 3+0x30}
      - {series: 'citadels_projection_lag{projection="ratings"}', values: 1+1x40}
      - {series: citadels_backup_age_seconds, values: 100000+60x40}
    promql_expr_test:
      - expr: count(count by (alertname) (ALERTS{alertstate="firing"}))
        eval_time: 30m
        exp_samples: [{labels: "{}", value: 9}]
