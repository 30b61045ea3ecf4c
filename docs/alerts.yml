# Example Prometheus alert rules. Every server reports the same model and feed figures, hence max().
groups:
  - name: treecast
    rules:
      - alert: TreecastDown
        expr: up{job="treecast"} == 0
        for: 1m
      - alert: TreecastDatabaseDown
        expr: treecast_database_up == 0
        for: 1m
      - alert: TreecastRefreshesBackedUp
        expr: max(treecast_queue_depth{lane="refresh"}) > 0
        for: 10m
        annotations:
          summary: Models have been waiting for ten minutes. Is a worker running?
      - alert: TreecastRefreshFailed
        expr: max by (model) (treecast_refresh_failed) == 1
        for: 2m
        annotations:
          summary: GET /models/{{ $labels.model }} shows the error.
      - alert: TreecastForecastStale
        expr: max by (model) (treecast_forecast_stale) == 1
        for: 10m
      - alert: TreecastFeedLate
        expr: max by (series) (treecast_feed_late) == 1
        for: 1h
      - alert: TreecastServerErrors
        expr: sum(rate(treecast_request_seconds_count{status="500"}[5m])) > 0
