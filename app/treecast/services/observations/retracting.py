"""Withdrawing a date's value."""

import numpy as np

from treecast.contract.observations import Retraction
from treecast.core.instants import to_instant
from treecast.core.observations.changes import plan_retraction
from treecast.core.observations.timeline import build_history
from treecast.errors import NotFound
from treecast.services.series.changes import change_of, save_changes
from treecast.services.series.describing import no_such_series
from treecast.store.database import Database
from treecast.store.observations import read_logs
from treecast.store.series import claim_series, time_received


def retract(database: Database, retraction: Retraction) -> None:
    with database.write() as connection:
        series = claim_series(connection, [retraction.series])[retraction.series]
        if series.is_new:
            raise no_such_series(series.id)
        now = time_received(connection, [series])
        log = read_logs(connection, [series])[series.id]
        history = build_history(series.definition, log)
        entries = plan_retraction(history, np.datetime64(retraction.date), to_instant(now))
        if not len(entries):
            raise NotFound(f"'{series.id}' has no value for {retraction.date} to retract.")
        save_changes(connection, [change_of(series, log, entries)], now)
