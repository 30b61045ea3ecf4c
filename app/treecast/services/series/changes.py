"""Saving changes to series, so that the models that read them hear of it."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import sqlalchemy as sa

from treecast.core.observations.log import EMPTY, Log, pack, unpack
from treecast.core.observations.timeline import dates_with_values
from treecast.errors import TooLarge
from treecast.store.models import mark_readers
from treecast.store.observations import Batch, append_batches
from treecast.store.series import StoredSeries, next_version, save_series

MAX_ENTRIES = 5_000_000


@dataclass(frozen=True)
class SeriesChange:
    series: StoredSeries  # as the change leaves it
    entries: Log


def change_of(series: StoredSeries, log: Log, entries: Log = EMPTY) -> SeriesChange:
    if len(log) + len(entries) > MAX_ENTRIES:
        raise TooLarge(
            f"'{series.id}' would hold {len(log) + len(entries):,} values and revisions, and the "
            f"limit is {MAX_ENTRIES:,}. Send fewer vintages."
        )
    dates = dates_with_values(series.definition, unpack([pack(log), pack(entries)]))
    first, last = (dates[0].item(), dates[-1].item()) if len(dates) else (None, None)
    return SeriesChange(replace(series, observed=len(dates), first=first, last=last), entries)


def save_changes(
    connection: sa.Connection, changes: Sequence[SeriesChange], received_at: datetime
) -> dict[str, StoredSeries]:
    """All under one new version. The series must have been claimed."""
    if not changes:
        return {}
    version = next_version(connection, received_at)
    stamp = secrets.randbits(62) + 1
    saved, batches = {}, []
    for change in changes:
        series = replace(change.series, version=version, changed_at=received_at)
        if len(change.entries):
            packed = pack(change.entries)
            batches.append(Batch(series.id, version, received_at, stamp, series.stamp, packed))
            series = replace(series, stamp=stamp)
        saved[series.id] = series
    append_batches(connection, batches)
    save_series(connection, list(saved.values()))
    mark_readers(connection, list(saved))
    return saved
