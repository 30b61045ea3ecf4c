"""Defining, changing and deleting a series."""

from dataclasses import replace
from datetime import datetime

import sqlalchemy as sa

from treecast.contract.series import Series, SeriesDefinition
from treecast.core.instants import to_instant
from treecast.core.observations.log import Log
from treecast.core.observations.timeline import END_OF_TIME, build_history
from treecast.core.observations.units import plainly_percent
from treecast.core.periods import DAY, period_start
from treecast.errors import Conflict, InvalidInput
from treecast.services.series.changes import change_of, save_changes
from treecast.services.series.describing import describe, named, no_such_series
from treecast.store import series as store
from treecast.store.database import Database
from treecast.store.models import read_definitions, readers
from treecast.store.observations import read_logs
from treecast.store.series import StoredSeries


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
                f"'{series_id}' is read by the model {named(models)}. "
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
            f"'{series.id}' is the target of the model {named(models)}, so it must stay a price "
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
