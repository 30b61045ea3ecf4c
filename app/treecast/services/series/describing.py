"""What a series is, how much of it is stored, and whether it is late."""

from datetime import date, datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from treecast.contract.series import Series, SeriesList, SeriesQuery
from treecast.core.instants import to_datetime
from treecast.core.periods import overdue_at
from treecast.errors import NotFound
from treecast.files.writing import write_csv
from treecast.services.paging import first_page
from treecast.store import series as store
from treecast.store.database import Database, database_now
from treecast.store.series import StoredSeries
from treecast.terms import Frequency

MAX_NAMED = 10


def no_such_series(*ids: str) -> NotFound:
    return NotFound(f"There is no series {named(list(ids))}. GET /series lists them.")


def is_late(series: StoredSeries, now: datetime) -> bool:
    if series.last is None:
        return False
    return _late_from(series.last, series.frequency, series.publication_lag_days) <= now


def describe(series: StoredSeries, now: datetime) -> dict[str, Any]:
    """The fields of a `Series`."""
    return {
        "id": series.id,
        "kind": series.kind,
        "frequency": series.frequency,
        "unit": series.unit,
        "publication_lag_days": series.publication_lag_days,
        "count": series.observed,
        "first": series.first,
        "last": series.last,
        "late": is_late(series, now),
        "version": series.version,
    }


def get_series(database: Database, series_id: str) -> Series:
    with database.read() as connection:
        if not (found := store.find_series(connection, [series_id])):
            raise no_such_series(series_id)
        return Series(**describe(found[series_id], database_now(connection)))


def list_series(database: Database, query: SeriesQuery) -> SeriesList:
    with database.read() as connection:
        found = store.list_series(connection, query.cursor or "", query.limit + 1)
        now = database_now(connection)
    page, following = first_page(found, query.limit, lambda item: item.id)
    return SeriesList(series=[Series(**describe(item, now)) for item in page], next=following)


def export_series(database: Database) -> bytes:
    with database.read() as connection:
        found, now = store.list_series(connection), database_now(connection)
    rows = [describe(item, now) for item in found]
    return write_csv(pa.table({name: [row[name] for row in rows] for name in Series.model_fields}))


def late_series(database: Database) -> list[str]:
    with database.read() as connection:
        found, now = store.list_series(connection), database_now(connection)
    return [item.id for item in found if is_late(item, now)]


@lru_cache(4_096)  # Thousands of series end on a few dates.
def _late_from(last: date, frequency: Frequency, lag_days: int) -> datetime:
    return to_datetime(overdue_at(np.array([last], "datetime64[D]"), frequency, lag_days)[0])


def named(ids: list[str]) -> str:
    more = f" and {len(ids) - MAX_NAMED} more" if len(ids) > MAX_NAMED else ""
    return ", ".join(map(repr, ids[:MAX_NAMED])) + more
