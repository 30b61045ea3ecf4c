"""The service's state as metrics. They come from the database, so every process reports alike."""

from collections.abc import Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from treecast.services.forecasts.states import ModelState, read_states
from treecast.services.series.describing import late_series
from treecast.store.database import Database, database_now
from treecast.store.jobs import open_jobs


def read_vitals(database: Database, known: Mapping[str, ModelState]) -> list[Metric]:
    with database.read() as connection:
        now = database_now(connection)
        states = read_states(connection, None, known).values()
        jobs = len(open_jobs(connection))
    late = late_series(database)
    behind = sum(state.revision_due(now) > state.settled for state in states)
    ages = {
        state.id: (now - state.publication.head.as_of).total_seconds()
        for state in states
        if state.publication
    }
    refreshes = CounterMetricFamily("treecast_refreshes", "Results published", labels=["model"])
    for state in states:
        refreshes.add_metric([state.id], state.refreshes)
    return [
        _gauge("queue_depth", "Work queued or running", "lane", {"refresh": behind, "job": jobs}),
        refreshes,
        _gauge(
            "refresh_seconds",
            "How long the last refresh took",
            "model",
            {state.id: state.refresh_seconds for state in states if state.publication},
        ),
        _gauge("forecast_age_seconds", "Time since the forecast's data was read", "model", ages),
        _gauge(
            "forecast_stale",
            "1 if the model has no forecast to act on",
            "model",
            {state.id: bool(state.staleness(now)) for state in states},
        ),
        _gauge(
            "refresh_failed",
            "1 if the last refresh failed",
            "model",
            {state.id: state.error is not None for state in states},
        ),
        GaugeMetricFamily("treecast_late_feeds", "Series whose next value is overdue", len(late)),
        _gauge("feed_late", "1 for each such series", "series", dict.fromkeys(late, 1)),
    ]


def _gauge(name: str, meaning: str, label: str, values: Mapping[str, float]) -> Metric:
    gauge = GaugeMetricFamily(f"treecast_{name}", meaning, labels=[label])
    for labelled, value in values.items():
        gauge.add_metric([labelled], value)
    return gauge
