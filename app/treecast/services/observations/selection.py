"""The observations that a query asks for, in order of date, series and time."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa
from numpy.typing import NDArray

from treecast.contract.observations import ObservationsQuery
from treecast.core.instants import to_instant
from treecast.core.observations.log import Log, Timing
from treecast.core.observations.timeline import END_OF_TIME, availability, build_history
from treecast.services.paging import bad_cursor
from treecast.services.series.describing import no_such_series
from treecast.store.database import Database
from treecast.store.observations import read_logs, read_receipts
from treecast.store.series import StoredSeries, find_series, time_received

Columns = dict[str, NDArray[Any]]

_CURSOR = re.compile(r"(-?[0-9]{1,18})~(-?[0-9]{1,7})~(-?[0-9]{1,18})~(.+)")


@dataclass(frozen=True)
class Selection:
    ids: list[str]
    columns: Columns  # the fields of an Observation; `series` is an index into `ids`
    next: str | None

    def __len__(self) -> int:
        return len(self.columns["date"])


class _Cursor(NamedTuple):
    """The last row of a page, and the instant at which all pages are read."""

    as_of: int
    day: int
    rank: int  # orders the rows of one series and date
    series: str


def select(database: Database, query: ObservationsQuery, limit: int) -> Selection:
    ids, cursor = sorted(set(query.series)), _read_cursor(query.cursor)
    with database.read() as connection:
        found = find_series(connection, ids)
        if unknown := [name for name in ids if name not in found]:
            raise no_such_series(*unknown)
        if cursor:
            as_of: np.datetime64 = np.datetime64(cursor.as_of, "us")
        elif query.as_of or query.vintages == "latest":
            as_of = to_instant(query.as_of or time_received(connection, found.values()))
        else:
            as_of = END_OF_TIME
        parts: list[Columns] = []
        held = 0
        for index, name in enumerate(ids):
            log = read_logs(connection, [found[name]])[name]
            if query.vintages == "audit":
                columns = _audit(connection, found[name], log, as_of)
            else:
                columns = _vintages(found[name], log, as_of, query.vintages == "all")
            columns = {"series": np.full(len(columns["date"]), index), **columns}
            parts.append(_within(columns, query, name, cursor))
            held += len(parts[-1]["date"])
            if held > 2 * limit:
                parts, held = [_first(parts, limit + 1)], limit + 1
    columns = _first(parts, limit + 1)
    ranks, following = columns.pop("rank"), None
    if len(ranks) > limit:
        columns = {name: column[:limit] for name, column in columns.items()}
        numbers = [as_of.astype(np.int64), columns["date"][-1].astype(np.int64), ranks[limit - 1]]
        following = "~".join([*map(str, numbers), ids[columns["series"][-1]]])
    return Selection(ids, columns, following)


def _vintages(series: StoredSeries, log: Log, as_of: np.datetime64, every: bool) -> Columns:
    history = build_history(series.definition, log)
    shown = history.available_at <= as_of if every else history.in_force(as_of)
    values, times = history.values[shown], history.available_at[shown]
    columns = {"date": history.dates[shown], "value": values, "available_at": times}
    if every:
        return {**columns, "retracted": np.isnan(values), "rank": times.view(np.int64)}
    return {**columns, "rank": np.zeros(len(values), np.int64)}


def _audit(
    connection: sa.Connection, series: StoredSeries, log: Log, as_of: np.datetime64
) -> Columns:
    receipts = read_receipts(connection, series.id)
    sizes = [receipt.size for receipt in receipts]
    received = np.array([to_instant(receipt.received_at) for receipt in receipts], "datetime64[us]")
    correction = log["timing"] == Timing.CORRECTION
    times = availability(series.definition, log)
    times[correction] = times[log["corrects"][correction]]
    columns: Columns = {
        "date": log["date"],
        "value": log["value"],
        "available_at": times,
        "retracted": np.isnan(log["value"]),
        "received_at": received.repeat(sizes),
        "version": np.array([receipt.version for receipt in receipts], np.int64).repeat(sizes),
        "correction": correction,
        "rank": np.arange(len(log)),
    }
    return _take(columns, times <= as_of)


def _within(
    columns: Columns, query: ObservationsQuery, series_id: str, cursor: _Cursor | None
) -> Columns:
    dates = columns["date"]
    wanted = np.ones(len(dates), dtype=bool)
    if query.start:
        wanted &= dates >= np.datetime64(query.start)
    if query.end:
        wanted &= dates <= np.datetime64(query.end)
    if cursor:
        days = dates.astype(np.int64)
        same_series = series_id == cursor.series
        later = columns["rank"] > cursor.rank if same_series else series_id > cursor.series
        wanted &= (days > cursor.day) | ((days == cursor.day) & later)
    return _take(columns, wanted)


def _first(parts: list[Columns], count: int) -> Columns:
    """The parts are in the order of their series, and each date's rows in that of their ranks."""
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    return _take(columns, np.argsort(columns["date"].view(np.int64), kind="stable")[:count])


def _take(columns: Columns, which: NDArray[Any]) -> Columns:
    return {name: column[which] for name, column in columns.items()}


def _read_cursor(text: str | None) -> _Cursor | None:
    if text is None:
        return None
    if not (match := _CURSOR.fullmatch(text)):
        raise bad_cursor()
    return _Cursor(int(match[1]), int(match[2]), int(match[3]), match[4])
