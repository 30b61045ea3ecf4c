"""Series: their definitions, and a summary of their observations."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

import sqlalchemy as sa

from treecast.core.observations.definition import Definition
from treecast.core.periods import default_lag
from treecast.store.database import database_now, insert_into
from treecast.store.membership import among
from treecast.store.schema.data import data_versions, series
from treecast.terms import Frequency, Kind, Unit


@dataclass(frozen=True)
class StoredSeries:
    """A row of `series`, in its order. With the defaults, one that does not exist yet."""

    id: str
    kind: Kind = "indicator"
    frequency: Frequency | None = None
    unit: Unit = "decimal"
    stated_lag_days: int | None = None
    observed: int = 0
    first: date | None = None
    last: date | None = None
    version: int = 0
    changed_at: datetime | None = None
    stamp: int = 0

    @property
    def is_new(self) -> bool:
        return self.version == 0

    @property
    def publication_lag_days(self) -> int | None:
        if self.stated_lag_days is None and self.frequency:
            return default_lag(self.kind, self.frequency)
        return self.stated_lag_days

    @property
    def definition(self) -> Definition:
        # A series without a frequency has no observations for these stand-ins to bear on.
        frequency, lag = self.frequency or "daily", self.publication_lag_days or 0
        return Definition(self.id, self.kind, frequency, self.unit, lag)


# Written into the statement: as parameters of each row, they would slow an upload of many series.
_BLANK: dict[str, sa.ColumnElement[object]] = {
    name: sa.literal_column(repr(value))
    for name, value in vars(StoredSeries("")).items()
    if name != "id" and value is not None
}


def find_series(
    connection: sa.Connection, ids: Collection[str], lock: bool = False
) -> dict[str, StoredSeries]:
    """Unknown ids are left out. `lock` holds off changes until the transaction ends."""
    query = series.select().where(among(series.c.id, ids)).order_by(series.c.id)
    if lock:
        query = query.with_for_update(read=True)
    return {row.id: StoredSeries(*row) for row in connection.execute(query).all()}


def list_series(
    connection: sa.Connection, after: str = "", limit: int | None = None
) -> list[StoredSeries]:
    query = series.select().where(series.c.id > after).order_by(series.c.id).limit(limit)
    return [StoredSeries(*row) for row in connection.execute(query).all()]


def claim_series(connection: sa.Connection, ids: Collection[str]) -> dict[str, StoredSeries]:
    """Lock these series for a change, with a row that `is_new` for each that did not exist.

    One statement creates and locks in the order of the ids, so that no two writers deadlock.
    """
    statement = (
        insert_into(connection, series)
        .values(_BLANK)
        .on_conflict_do_update(index_elements=[series.c.id], set_={"version": series.c.version})
        .returning(series)
    )
    rows = connection.execute(statement, [{"id": series_id} for series_id in sorted(ids)])
    return {row.id: StoredSeries(*row) for row in rows.all()}


def time_received(connection: sa.Connection, claimed: Collection[StoredSeries]) -> datetime:
    """Now, but after these series' last changes even if the clock was set back."""
    tick = timedelta(microseconds=1)
    floors = [item.changed_at + tick for item in claimed if item.changed_at]
    return max([database_now(connection), *floors])


def next_version(connection: sa.Connection, received_at: datetime) -> int:
    """Call it after `claim_series`, so that a series' versions rise in the order of commits."""
    statement = data_versions.insert().returning(data_versions.c.version)
    version: int = connection.execute(statement, {"received_at": received_at}).scalar_one()
    return version


def save_series(connection: sa.Connection, claimed: Sequence[StoredSeries]) -> None:
    rows = [vars(item).copy() for item in claimed]
    for row in rows:
        row["key"] = row.pop("id")
    connection.execute(series.update().where(series.c.id == sa.bindparam("key")), rows)


def delete_series(connection: sa.Connection, series_id: str) -> None:
    connection.execute(series.delete().where(series.c.id == series_id))
