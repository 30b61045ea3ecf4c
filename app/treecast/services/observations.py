"""Reading observations back as JSON or CSV, and retracting one."""

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from treecast.contract.observations import ObservationsQuery, Retraction
from treecast.core.observations.changes import plan_retraction
from treecast.core.observations.timeline import build_history
from treecast.core.signals.history import to_instant
from treecast.errors import NotFound, TooLarge
from treecast.files.limits import MAX_ROWS
from treecast.files.types import RETRACTED
from treecast.files.writing import write_csv
from treecast.services.observations_selection import Selection, select
from treecast.services.series import no_such_series
from treecast.services.series_changes import change_of, save_changes
from treecast.store.database import Database
from treecast.store.observations import read_logs
from treecast.store.series import claim_series, time_received

# Few enough that no one step keeps the event loop from its turn.
_ROWS_AT_ONCE = 2_000


def list_observations(database: Database, query: ObservationsQuery) -> bytes:
    """An `ObservationList` as JSON."""
    page = select(database, query, query.limit)
    starts = range(0, len(page), _ROWS_AT_ONCE)
    rows = b",".join(_json_rows(page, slice(start, start + _ROWS_AT_ONCE)) for start in starts)
    return b'{"observations":[%b],"next":%b}' % (rows, orjson.dumps(page.next))


def export_observations(database: Database, query: ObservationsQuery) -> bytes:
    """A long file that uploads back unchanged."""
    whole = select(database, query, MAX_ROWS)
    if whole.next:
        raise TooLarge(f"An export holds at most {MAX_ROWS:,} rows. Ask for fewer series.")
    columns = whole.columns
    values = pc.if_else(np.isnan(columns["value"]), RETRACTED, pc.cast(columns["value"], "string"))
    table = {
        "series": pa.DictionaryArray.from_arrays(columns["series"], whole.ids),
        "date": columns["date"],
        "value": values,
        "available_at": columns["available_at"],
    }
    return write_csv(pa.table(table))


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


def _json_rows(page: Selection, part: slice) -> bytes:
    cells = {name: column[part].tolist() for name, column in page.columns.items()}
    cells["series"] = [page.ids[index] for index in cells["series"]]
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return orjson.dumps(rows, option=orjson.OPT_NAIVE_UTC | orjson.OPT_UTC_Z)[1:-1]
