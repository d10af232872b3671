# docs/operations.md says what to do about each.
groups:
  - name: shopmem
    rules:
      - alert: ShopmemDown
        expr: up{job="shopmem"} == 0
        for: 3m
        labels: {severity: page}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: ShopmemStorageFailing
        expr: >
          shopmem_storage_up == 0
          or on (instance) increase(shopmem_request_failures_total{cause="storage"}[5m]) > 0
        labels: {severity: page}
        annotations: {summary: "Shoppers are being refused: the disk is full or Redis is away."}

      - alert: ShopmemRequestsFailing
        expr: increase(shopmem_request_failures_total{cause="bug"}[15m]) > 0
        labels: {severity: ticket}
        annotations: {summary: "Requests have ended in an internal error."}

      - alert: ShopmemReconcilerLate
        expr: >
          time() - shopmem_retention_last_success_timestamp_seconds
          > 3 * shopmem_retention_interval_seconds
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "Expired data is not being deleted."}

      - alert: ShopmemDataOverdue
        expr: >
          shopmem_retention_overdue_seconds
          > on (instance) group_left 3 * shopmem_retention_interval_seconds
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.store }} still stores data that is past its clock."}

      - alert: ShopmemScrubLate
        expr: >
          time() - shopmem_scrub_last_success_timestamp_seconds > 25 * 3600
          or on (instance) increase(shopmem_job_failures_total{task="scrub"}[10m]) > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Deleted text may linger in the files."}

      - alert: ShopmemCatalogFailing
        expr: shopmem_catalog_sync_failed == 1 or shopmem_catalog_products == 0
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: "The catalog of {{ $labels.store }} is empty or cannot be synced."}

      - alert: ShopmemModelUnused
        expr: >
          sum by (store) (increase(shopmem_turns_total{responder="builtin"}[30m]))
          > sum by (store) (increase(shopmem_turns_total{responder="claude"}[30m])) + 5
          and on (store) shopmem_model_budget_usd > 0
        labels: {severity: ticket}
        annotations: {summary: "Most replies in {{ $labels.store }} are built-in, though it has a model."}

      - alert: ShopmemBudgetNearlySpent
        expr: max by (store) (shopmem_model_spent_today_usd / shopmem_model_budget_usd) > 0.9
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.store }} has spent 90% of today's budget."}

      - alert: ShopmemRepliesSlow
        expr: >
          histogram_quantile(0.95, sum by (le) (rate(shopmem_turn_duration_seconds_bucket[15m]))) > 8
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "One reply in twenty takes over 8 seconds."}
