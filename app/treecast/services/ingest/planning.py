"""What an upload would change, worked out without writing anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from treecast.contract.base import Notice
from treecast.contract.observations import UploadOptions
from treecast.core.instants import to_instant
from treecast.core.observations.changes import Changes, plan_changes
from treecast.core.observations.log import Log
from treecast.core.observations.rescaling import Rescaling
from treecast.core.observations.rows import MAX_ROWS_LISTED, Rows
from treecast.errors import Conflict
from treecast.files.types import SeriesRows
from treecast.services.ingest.defining import define
from treecast.services.ingest.screening import screen
from treecast.services.series.changes import SeriesChange, change_of
from treecast.store.series import StoredSeries


@dataclass(frozen=True)
class Plan:
    read: SeriesRows
    kept: Rows
    repeats: int
    changes: Changes
    before: StoredSeries
    change: SeriesChange | None
    warnings: list[Notice]


def plan_series(
    stored: StoredSeries, log: Log, read: SeriesRows, options: UploadOptions, received_at: datetime
) -> Plan:
    now = to_instant(received_at)
    stated = to_instant(options.available_at or np.datetime64("NaT", "us"))
    series = define(stored, read, options)
    definition = series.definition
    screened = screen(definition, read, stated, now)
    changes = plan_changes(definition, log, screened.rows, now, options.on_conflict == "correct")
    changed = stored.is_new or series != stored or len(changes.entries)
    change = change_of(series, log, changes.entries) if changed else None
    warnings = screened.warnings + _warnings(series.id, changes, now)
    return Plan(read, screened.rows, screened.repeats, changes, stored, change, warnings)


def refuse_old_file(plans: Sequence[Plan]) -> None:
    """A revision may return to an earlier value by chance, but not all of an upload's at once."""
    if any(plan.changes.novel for plan in plans):
        return
    errors = [
        {"row": int(line), "message": f"'{plan.read.id}' had {value} for {date} before"}
        for plan in plans
        if (rows := plan.changes.reverting)
        for line, value, date in zip(
            rows.lines[:MAX_ROWS_LISTED], rows.values, rows.dates, strict=False
        )
    ]
    if errors:
        raise Conflict(
            "This looks like an old file: each of its changes to a stored date is a value that "
            f"was since revised or retracted (row {errors[0]['row']}: {errors[0]['message']}). "
            "To reinstate these values, say when they became known with `available_at`.",
            errors[:MAX_ROWS_LISTED],
        )


def refuse_two_bases(plans: Sequence[Plan]) -> None:
    for plan in plans:
        if not (rescaling := plan.changes.rescaling):
            continue
        if len(omitted := rescaling.omitted):
            raise Conflict(
                f"{_describe(plan.read.id, rescaling)} It omits {len(omitted):,} of the stored "
                f"dates, the first {omitted[0]}, which would leave two bases in one series. Send "
                f"the full history, from {rescaling.stored[0]} to {rescaling.stored[-1]} or later."
            )
        if rescaling.spares_vintages:
            raise Conflict(
                f"{_describe(plan.read.id, rescaling)} A correction would leave its older vintages "
                "on the old base, and so two bases in one series. Leave `on_conflict` out."
            )


def _describe(series_id: str, rescaling: Rescaling) -> str:
    return (
        f"The upload rescales '{series_id}' by {rescaling.factor:.6g} from {rescaling.start}, as "
        "after a split, a dividend adjustment or a rebasing."
    )


def _warnings(series_id: str, changes: Changes, now: np.datetime64) -> list[Notice]:
    warnings = []
    if changes.rescaling:
        warnings.append(Notice(code="rescaled", message=_describe(series_id, changes.rescaling)))
    if changes.reverting and not changes.novel:
        message = (
            f"Each revision of '{series_id}' is back to an earlier value, the first for "
            f"{changes.reverting.dates[0]}. Check that its column is not an old one."
        )
        warnings.append(Notice(code="reverted", message=message))
    times = changes.entries["time"]
    if len(embargoed := times[times > now]):
        message = (
            f"{len(embargoed):,} of the values of '{series_id}' are not available yet, the first "
            f"until {np.datetime_as_string(embargoed.min(), 's', 'UTC')}. "
            "A bare date as `available_at` is the end of that day."
        )
        warnings.append(Notice(code="not_yet_available", message=message))
    return warnings
