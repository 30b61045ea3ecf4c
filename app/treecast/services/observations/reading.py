"""Reading observations back as JSON or CSV."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.contract.observations import ObservationsQuery
from treecast.errors import TooLarge
from treecast.files.limits import MAX_ROWS
from treecast.files.writing import write_csv
from treecast.services.observations.selection import Selection, select
from treecast.services.paging import json_page
from treecast.store.database import Database
from treecast.terms import RETRACTED

# Few enough that no one step keeps the event loop from its turn.
_ROWS_AT_ONCE = 2_000


def list_observations(database: Database, query: ObservationsQuery) -> bytes:
    """An `ObservationList` as JSON."""
    page = select(database, query, query.limit)
    starts = range(0, len(page), _ROWS_AT_ONCE)
    batches = (_cells(page, slice(start, start + _ROWS_AT_ONCE)) for start in starts)
    return json_page("observations", batches, page.next)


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


def _cells(page: Selection, part: slice) -> dict[str, list[Any]]:
    cells = {name: column[part].tolist() for name, column in page.columns.items()}
    cells["series"] = [page.ids[index] for index in cells["series"]]
    return cells
