"""A backtest's forecasts as flat rows: stored as one Arrow table, and served as JSON or CSV."""

from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from treecast.contract.backtests import (
    LEVEL_PARTS,
    ForecastRow,
    RowsQuery,
    level_field,
    quantile_field,
)
from treecast.core.evaluation.plan import Plan
from treecast.core.forecasting.steps import Steps
from treecast.core.signals.panel import Panel
from treecast.errors import InvalidInput, TooLarge
from treecast.files.writing import write_csv
from treecast.services.jobs import get_job_rows
from treecast.services.paging import json_page, numeric_cursor
from treecast.store.database import Database

MAX_CELLS = 40_000_000
_ROWS_PER_BATCH = 4096


def check_size(rows: int, plan: Plan, levels: int) -> None:
    fields = len(ForecastRow.model_fields) + len(LEVEL_PARTS) * levels + len(plan.quantiles)
    if (cells := rows * len(plan.horizons) * fields) > MAX_CELLS:
        raise TooLarge(
            f"The backtest's rows would hold {cells:,} values, and the limit is {MAX_CELLS:,}. "
            "Ask for fewer `horizons` or `quantiles`."
        )


def pack_rows(panel: Panel, steps: Mapping[int, Steps], plan: Plan) -> bytes:
    """The origins of the plan's period, by horizon and then by date."""
    tables = [_table(panel, horizon, steps[horizon], plan) for horizon in steps]
    sink = pa.BufferOutputStream()
    schema = tables[0].schema.with_metadata({"horizons": orjson.dumps(list(steps))})
    with pa.ipc.new_stream(sink, schema) as writer:
        for table in tables:
            writer.write_table(table)
    packed: bytes = sink.getvalue().to_pybytes()
    return packed


def read_rows(database: Database, backtest_id: str, query: RowsQuery) -> bytes:
    """The answer's body, in the query's format."""
    table = pa.ipc.open_stream(get_job_rows(database, "backtest", backtest_id)).read_all()
    wanted = (pc.field("origin") >= (query.start or date.min)) & (
        pc.field("origin") <= (query.end or date.max)
    )
    if query.horizon is not None:
        horizons = orjson.loads(table.schema.metadata[b"horizons"])
        if query.horizon not in horizons:
            raise InvalidInput.of("horizon", f"the backtest has the horizons {horizons}")
        wanted &= pc.field("horizon") == query.horizon
    table = table.filter(wanted)
    if query.format == "csv":
        return write_csv(table)
    start = min(numeric_cursor(query.cursor), len(table))
    beyond = start + query.limit
    batches = table[start:beyond].to_batches(_ROWS_PER_BATCH)
    following = str(beyond) if beyond < len(table) else None
    return json_page("forecasts", (_cells(batch) for batch in batches if len(batch)), following)


def _table(panel: Panel, horizon: int, steps: Steps, plan: Plan) -> pa.Table:
    attached = pa.array(steps.attachment, mask=steps.attachment < 0)
    columns = {
        "origin": panel.dates[steps.rows],
        "horizon": np.full(len(steps.rows), horizon),
        "realized": steps.realized,
        "naive": steps.naive,
        "estimate": steps.estimate,
        "lower": steps.lower,
        "upper": steps.upper,
        "attachment": pa.array(panel.names, pa.string()).take(attached),
    }
    parts = (steps.level_estimate, steps.level_lower, steps.level_upper)
    for level in range(steps.level_estimate.shape[1]):
        for name, part in zip(LEVEL_PARTS, parts, strict=True):
            columns[level_field(level, name)] = part[:, level]
    columns |= zip(map(quantile_field, plan.quantiles), steps.quantiles.T, strict=True)
    first, beyond = np.searchsorted(steps.rows, [plan.period.start, plan.period.stop])
    return pa.table(columns)[first:beyond]


def _cells(batch: pa.RecordBatch) -> dict[str, list[Any]]:
    # Through NumPy, as Arrow makes Python objects several times more slowly.
    return {
        name: batch[name].to_numpy(zero_copy_only=False).tolist() for name in batch.schema.names
    }
