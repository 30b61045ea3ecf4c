"""Appending to the series' logs, and reading them back."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from treecast.core.observations.log import ENTRY, Log, pack, unpack
from treecast.core.observations.timeline import build_history
from treecast.core.signals.history import History
from treecast.store.database import is_postgres
from treecast.store.log_cache import Cached, LogCache
from treecast.store.membership import among
from treecast.store.schema.data import observations
from treecast.store.series import StoredSeries, find_series

_cache = LogCache()


class Batch(NamedTuple):
    """A row of `observations`."""

    series_id: str
    version: int
    received_at: datetime
    stamp: int
    follows: int
    entries: memoryview


def append_batches(connection: sa.Connection, batches: Sequence[Batch]) -> None:
    if not batches:
        return
    if not is_postgres(connection):
        connection.execute(observations.insert(), [batch._asdict() for batch in batches])
        return
    driver: Any = connection.connection.driver_connection
    statement = f"COPY observations ({', '.join(Batch._fields)}) FROM STDIN (FORMAT BINARY)"
    with driver.cursor() as cursor, cursor.copy(statement) as copy:
        copy.set_types(["text", "int8", "timestamptz", "int8", "int8", "bytea"])
        for batch in batches:
            copy.write_row(batch)


def read_histories(connection: sa.Connection, ids: Collection[str]) -> dict[str, History]:
    """Unknown ids are left out."""
    found = find_series(connection, ids)
    logs = read_logs(connection, found.values())
    return {name: build_history(item.definition, logs[name]) for name, item in found.items()}


def read_logs(connection: sa.Connection, series: Collection[StoredSeries]) -> dict[str, Log]:
    """Each log as it was when its series' row was read."""
    known = {item.id: _cache.get(item.id) if item.stamp else Cached() for item in series}
    known |= _extend(connection, series, known)
    # What was cached may not lead to this row: after a rollback or a restore, when a series was
    # made anew, or in an older snapshot.
    astray = [item for item in series if known[item.id].stamp != item.stamp]
    restarted = {item.id: Cached() for item in astray}
    known |= restarted | _extend(connection, astray, restarted)
    return {name: cached.log for name, cached in known.items()}


def read_receipts(connection: sa.Connection, series_id: str) -> Sequence[Any]:
    """The `version`, `received_at` and number of entries, as `size`, of each batch in order."""
    size = sa.func.length(observations.c.entries, type_=sa.Integer) // ENTRY.itemsize
    return connection.execute(
        sa.select(*observations.c["version", "received_at"], size.label("size"))
        .where(observations.c.series_id == series_id)
        .order_by(observations.c.version)
    ).all()


def _extend(
    connection: sa.Connection, series: Collection[StoredSeries], known: Mapping[str, Cached]
) -> dict[str, Cached]:
    """Those of the known logs that later batches bring up to their series' rows."""
    behind: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for item in series:
        if known[item.id].stamp != item.stamp:
            behind[known[item.id].version][item.id] = item.version
    extended = {}
    for version, wanted in behind.items():
        batches: defaultdict[str, list[sa.Row[Any]]] = defaultdict(list)
        for row in connection.execute(
            sa.select(*observations.c["series_id", "version", "stamp", "follows", "entries"])
            .where(among(observations.c.series_id, wanted), observations.c.version > version)
            .order_by(observations.c.series_id, observations.c.version)
        ).all():
            if row.version <= wanted[row.series_id]:
                batches[row.series_id].append(row)
        for name, rows in batches.items():
            if rows[0].follows == known[name].stamp:
                log = unpack([pack(known[name].log), *(row.entries for row in rows)])
                extended[name] = Cached(log, rows[-1].version, rows[-1].stamp)
                _cache.put(name, extended[name])
    return extended
