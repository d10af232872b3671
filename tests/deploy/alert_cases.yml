# For `promtool test rules`. The server "well" must raise nothing, and "ill" everything.
rule_files: [../../deploy/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="shopmem",instance="well"}', values: 1x60}
      - {series: 'shopmem_storage_up{instance="well"}', values: 1x60}
      - {series: 'shopmem_request_failures_total{instance="well",cause="storage"}', values: 3x60}
      - {series: 'shopmem_request_failures_total{instance="well",cause="bug"}', values: 3x60}
      - {series: 'shopmem_retention_interval_seconds{instance="well"}', values: 300x60}
      - {series: 'shopmem_retention_last_success_timestamp_seconds{instance="well"}', values: -290+60x60}
      - {series: 'shopmem_retention_overdue_seconds{instance="well",store="a"}', values: 290x60}
      - {series: 'shopmem_scrub_last_success_timestamp_seconds{instance="well"}', values: -80000x60}
      - {series: 'shopmem_catalog_products{instance="well",store="a"}', values: 7x60}
      - {series: 'shopmem_turns_total{instance="well",store="a",responder="builtin"}', values: 0+9x60}
      - {series: 'shopmem_turns_total{instance="well",store="a",responder="claude"}', values: 0x60}
      - {series: 'shopmem_turn_duration_seconds_bucket{le="2.0"}', values: 0+9x60}
      - {series: 'shopmem_turn_duration_seconds_bucket{le="+Inf"}', values: 0+9x60}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 1h, exp_samples: []}

  - interval: 1m
    input_series:
      - {series: 'up{job="shopmem",instance="ill"}', values: 0x60}
      - {series: 'shopmem_storage_up{instance="ill"}', values: 1x60}
      - {series: 'shopmem_request_failures_total{instance="ill",cause="storage"}', values: 0+1x60}
      - {series: 'shopmem_request_failures_total{instance="ill",cause="bug"}', values: 0+1x60}
      - {series: 'shopmem_retention_interval_seconds{instance="ill"}', values: 300x60}
      - {series: 'shopmem_retention_last_success_timestamp_seconds{instance="ill"}', values: 0x60}
      - {series: 'shopmem_retention_overdue_seconds{instance="ill",store="b"}', values: 0+60x60}
      - {series: 'shopmem_job_failures_total{instance="ill",task="scrub"}', values: 0+1x60}
      - {series: 'shopmem_catalog_sync_failed{instance="ill",store="b"}', values: 1x60}
      - {series: 'shopmem_turns_total{instance="ill",store="b",responder="builtin"}', values: 0+9x60}
      - {series: 'shopmem_turns_total{instance="ill",store="b",responder="claude"}', values: 0x60}
      - {series: 'shopmem_model_budget_usd{instance="ill",store="b"}', values: 5x60}
      - {series: 'shopmem_model_spent_today_usd{instance="ill",store="b"}', values: 4.9x60}
      - {series: 'shopmem_turn_duration_seconds_bucket{le="8.0"}', values: 0+1x60}
      - {series: 'shopmem_turn_duration_seconds_bucket{le="20.0"}', values: 0+9x60}
      - {series: 'shopmem_turn_duration_seconds_bucket{le="+Inf"}', values: 0+9x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples:
          - {value: 1, labels: '{alertname="ShopmemDown"}'}
          - {value: 1, labels: '{alertname="ShopmemStorageFailing"}'}
          - {value: 1, labels: '{alertname="ShopmemRequestsFailing"}'}
          - {value: 1, labels: '{alertname="ShopmemReconcilerLate"}'}
          - {value: 1, labels: '{alertname="ShopmemDataOverdue"}'}
          - {value: 1, labels: '{alertname="ShopmemScrubLate"}'}
          - {value: 1, labels: '{alertname="ShopmemCatalogFailing"}'}
          - {value: 1, labels: '{alertname="ShopmemModelUnused"}'}
          - {value: 1, labels: '{alertname="ShopmemBudgetNearlySpent"}'}
          - {value: 1, labels: '{alertname="ShopmemRepliesSlow"}'}
