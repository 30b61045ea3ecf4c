"""Defining, describing and deleting series."""

from dataclasses import replace
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from treecast.contract.series import Series, SeriesDefinition, SeriesList, SeriesQuery
from treecast.core.observations.log import Log
from treecast.core.observations.timeline import END_OF_TIME, build_history
from treecast.core.observations.units import plainly_percent
from treecast.core.periods import DAY, overdue_at, period_start
from treecast.core.signals.history import to_datetime, to_instant
from treecast.errors import Conflict, InvalidInput, NotFound
from treecast.files.writing import write_csv
from treecast.services.paging import first_page
from treecast.services.series_changes import change_of, save_changes
from treecast.store import series as store
from treecast.store.database import Database, database_now
from treecast.store.forecasts import read_definitions
from treecast.store.models import readers
from treecast.store.observations import read_logs
from treecast.store.series import StoredSeries
from treecast.terms import Frequency

MAX_NAMED = 10


def no_such_series(*ids: str) -> NotFound:
    return NotFound(f"There is no series {_named(list(ids))}. GET /series lists them.")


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


def put_series(
    database: Database, series_id: str, definition: SeriesDefinition
) -> tuple[Series, bool]:
    """The series, and whether it is new."""
    with database.write() as connection:
        before = store.claim_series(connection, [series_id])[series_id]
        now = store.time_received(connection, [before])
        after = _redefined(before, definition)
        check_unit(after)
        if before.is_new or describe(after, now) != describe(before, now):
            log = read_logs(connection, [before])[series_id]
            _check_against_models(connection, after)
            _check_against_values(before, after, log, now)
            after = save_changes(connection, [change_of(after, log)], now)[series_id]
        elif after != before:  # It only states the lag that it had by default.
            store.save_series(connection, [after])
    return Series(**describe(after, now)), before.is_new


def delete_series(database: Database, series_id: str) -> None:
    with database.write() as connection:
        if store.claim_series(connection, [series_id])[series_id].is_new:
            raise no_such_series(series_id)
        if models := readers(connection, series_id):
            raise Conflict(
                f"'{series_id}' is read by the model {_named(models)}. "
                "Change or delete the model first."
            )
        store.delete_series(connection, series_id)


def check_unit(series: StoredSeries) -> None:
    if series.unit == "percent" and series.kind != "return":
        raise InvalidInput.of(
            "unit",
            f"only returns have one, and '{series.id}' is of kind {series.kind}. "
            "Give `kind` as return, or leave `unit` out",
        )


@lru_cache(4_096)  # Thousands of series end on a few dates.
def _late_from(last: date, frequency: Frequency, lag_days: int) -> datetime:
    return to_datetime(overdue_at(np.array([last], "datetime64[D]"), frequency, lag_days)[0])


def _redefined(series: StoredSeries, definition: SeriesDefinition) -> StoredSeries:
    given = definition.model_fields_set
    if "kind" in given and (kind := definition.kind or "indicator") != series.kind:
        series = replace(series, kind=kind, unit="decimal")
    if "unit" in given:
        series = replace(series, unit=definition.unit or "decimal")
    if "publication_lag_days" in given:
        series = replace(series, stated_lag_days=definition.publication_lag_days)
    return replace(series, frequency=definition.frequency or series.frequency)


def _check_against_models(connection: sa.Connection, series: StoredSeries) -> None:
    if series.kind != "indicator":
        return
    definitions = read_definitions(connection, readers(connection, series.id))
    if models := sorted(name for name, each in definitions.items() if each["target"] == series.id):
        raise Conflict(
            f"'{series.id}' is the target of the model {_named(models)}, so it must stay a price "
            "or a return. Change or delete the model first."
        )


def _check_against_values(
    before: StoredSeries, after: StoredSeries, log: Log, now: datetime
) -> None:
    if not len(log):
        return
    if after.frequency != before.frequency:
        raise Conflict(
            f"'{before.id}' holds {before.frequency} values, so its frequency cannot change. "
            "Delete it and upload it again, or use another id."
        )
    frequency = after.definition.frequency
    dates, values, _ = build_history(after.definition, log).as_of(END_OF_TIME)
    if after.kind == "return" and after.unit == "decimal" and plainly_percent(values, frequency):
        raise InvalidInput.of(
            "unit", f"the values of '{after.id}' are too large for decimals. Give it as percent"
        )
    if after.kind != "indicator" and (period_start(dates, frequency) > to_instant(now) + DAY).any():
        raise Conflict(
            f"'{after.id}' has a value for {dates[-1]}, which is too far ahead for a {after.kind}. "
            "Retract it first."
        )


def _named(ids: list[str]) -> str:
    more = f" and {len(ids) - MAX_NAMED} more" if len(ids) > MAX_NAMED else ""
    return ", ".join(map(repr, ids[:MAX_NAMED])) + more
