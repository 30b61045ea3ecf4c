"""A model's panel as a table, in JSON or CSV."""

from datetime import date

import numpy as np
import orjson
import pyarrow as pa

from treecast.contract.panels import PanelQuery
from treecast.files.writing import write_csv
from treecast.services.definitions import resolve_definition
from treecast.services.panels.loading import load_panel
from treecast.store.database import Database, database_now


def panel_table(database: Database, model_id: str, query: PanelQuery) -> bytes:
    """The cells that the model's forecasts read, so with its `delay` applied."""
    with database.read() as connection:
        definition = resolve_definition(connection, model_id)
        as_of = query.as_of or database_now(connection)
    loaded = load_panel(database, definition, as_of)
    panel = loaded.panel.delayed(definition.settings.delay or 0)
    names = definition.signal_names

    start = np.datetime64(max(query.start or date.min, query.cursor or date.min))
    wanted = (panel.dates >= start) & (panel.dates <= np.datetime64(query.end or date.max))
    dates = panel.dates[wanted]
    values = panel.values[wanted][:, [panel.names.index(name) for name in names]]
    fields = ["date", *names]
    if query.format == "csv":
        return write_csv(pa.table([dates, *values.T], names=fields))

    rows = zip(dates.tolist(), values[: query.limit].tolist(), strict=False)
    return orjson.dumps(
        {
            "model": model_id,
            "signals": names,
            "rows": [dict(zip(fields, [day, *cells], strict=True)) for day, cells in rows],
            "warnings": [warning.model_dump() for warning in loaded.warnings],
            "next": str(dates[query.limit]) if len(dates) > query.limit else None,
        }
    )
