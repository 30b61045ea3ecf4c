"""Storing an upload's rows in one transaction, and reporting what became of them."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np

from treecast.contract.observations import (
    Counts,
    DatedValue,
    UploadedSeries,
    UploadOptions,
    UploadResult,
)
from treecast.files.types import SeriesRows
from treecast.services.ingest.planning import Plan, plan_series, refuse_old_file, refuse_two_bases
from treecast.services.series.changes import save_changes
from treecast.services.series.describing import describe
from treecast.store.database import Database
from treecast.store.observations import read_logs
from treecast.store.series import StoredSeries, claim_series, find_series, time_received

MAX_WARNINGS = 100
# The stored logs are read a part at a time, so that one new day of a whole store needs little.
SERIES_AT_ONCE = 200


def store_rows(
    database: Database, readings: Sequence[SeriesRows], options: UploadOptions
) -> UploadResult:
    """`readings` has one item per series."""
    ids = [read.id for read in readings]
    with database.read() if options.dry_run else database.write() as connection:
        found = find_series(connection, ids) if options.dry_run else claim_series(connection, ids)
        now = time_received(connection, found.values())
        plans = []
        for start in range(0, len(ids), SERIES_AT_ONCE):
            part = readings[start : start + SERIES_AT_ONCE]
            stored = [found.get(read.id) or StoredSeries(read.id) for read in part]
            logs = read_logs(connection, stored)
            plans += [
                plan_series(series, logs[series.id], read, options, now)
                for series, read in zip(stored, part, strict=True)
            ]
        refuse_old_file(plans)
        refuse_two_bases(plans)
        changes = [plan.change for plan in plans if plan.change]
        if options.dry_run:
            after = {change.series.id: change.series for change in changes}
        else:
            after = save_changes(connection, changes, now)
    reports = [_report(plan, after.get(plan.read.id, plan.before), now) for plan in plans]
    return UploadResult(
        **{name: sum(getattr(each, name) for each in reports) for name in Counts.model_fields},
        version=max((each.version for each in reports), default=0),
        dry_run=options.dry_run,
        series=reports,
        warnings=[warning for plan in plans for warning in plan.warnings][:MAX_WARNINGS],
    )


def _report(plan: Plan, series: StoredSeries, now: datetime) -> UploadedSeries:
    rows, stored = plan.kept, len(plan.changes.entries)
    valued = np.flatnonzero(~np.isnan(rows.values))
    first, last = (
        DatedValue(date=rows.dates[valued[end]].item(), value=rows.values[valued[end]])
        if len(valued)
        else None
        for end in (0, -1)
    )
    return UploadedSeries(
        **describe(series, now),
        inserted=plan.changes.inserted,
        revised=stored - plan.changes.inserted,
        unchanged=len(rows) - stored + plan.repeats,
        skipped=len(plan.read.dates) - len(rows) - plan.repeats,
        created=plan.before.is_new,
        column=plan.read.column,
        first_read=first,
        last_read=last,
    )
