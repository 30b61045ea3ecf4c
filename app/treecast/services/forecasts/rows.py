"""The record of published forecasts as flat rows, with their outcomes once known."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import cache
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import sqlalchemy as sa

from treecast.contract.backtests import LEVEL_PARTS, level_field, quantile_field
from treecast.contract.record import RecordQuery, RecordRow
from treecast.core.forecasting.outcomes import outcomes
from treecast.core.instants import to_instant
from treecast.core.signals.history import History
from treecast.core.signals.target import target_returns
from treecast.errors import Conflict
from treecast.files.writing import write_csv
from treecast.services.definitions import no_such_model
from treecast.services.forecasts.states import read_states
from treecast.services.paging import first_page, numeric_cursor
from treecast.store import forecasts as store
from treecast.store.database import Database, database_now
from treecast.store.models import ever_defined, most_levels
from treecast.store.observations import read_histories

CSV_BATCH = 5000
USUAL_LEVELS = 4
_COPIED = ("id", "model", "model_version", "target", "as_of", "origin", "horizon")


def list_forecasts(database: Database, query: RecordQuery) -> bytes:
    """JSON or CSV. `latest` is never paged, as it would then not be one snapshot."""
    with database.read() as connection:
        if query.model and not ever_defined(connection, query.model):
            raise no_such_model(query.model)
        if query.format == "json":
            limit = None if query.latest else query.limit
            rows, cursor = next(_pages(connection, query, limit))
            return orjson.dumps({"forecasts": rows, "next": cursor})
        # A page at a time, since a row takes ten times the memory that its line does.
        tables = [
            pa.Table.from_pylist(rows) for rows, _ in _pages(connection, query, CSV_BATCH) if rows
        ]
    empty = pa.table({name: pa.array([], pa.string()) for name in RecordRow.model_fields})
    return write_csv(pa.concat_tables(tables, promote_options="default") if tables else empty)


def _pages(
    connection: sa.Connection, query: RecordQuery, limit: int | None
) -> Iterator[tuple[list[dict[str, Any]], str | None]]:
    """Each page from the query's cursor on, with its `next`."""
    now, cursor = database_now(connection), query.cursor
    depth = max(USUAL_LEVELS, most_levels(connection, query.model))
    while True:
        found = store.list_forecasts(
            connection,
            model_id=query.model,
            horizon=query.horizon,
            first=query.start,
            last=query.end,
            latest=query.latest,
            after=numeric_cursor(cursor),
            limit=limit and limit + 1,
        )
        found, cursor = first_page(found, limit or len(found), lambda row: row.position)
        rows = [_flat(orjson.loads(row.body), row.quantiles, depth) for row in found]
        (_restate_staleness if query.latest else _add_outcomes)(connection, rows, now)
        yield rows, cursor
        if cursor is None:
            return


def _flat(body: dict[str, Any], quantiles: list[list[float]], depth: int) -> dict[str, Any]:
    whole = {"estimate": body["estimate"], **body["interval"]}
    levels = body["levels"] or [whole]
    return {
        **{name: body[name] for name in _COPIED},
        "realized": None,
        "naive": body["alpha"]["naive"],
        **{part: whole[part] for part in LEVEL_PARTS},
        "attachment": body["attachment"],
        "probability_up": body["probability_up"],
        "verdict": body["skill"]["verdict"],
        "stale": body["stale"],
        "stale_reason": body["warnings"][0]["code"] if body["stale"] else None,
        **{
            level_field(level, part): levels[min(level, len(levels) - 1)][part]
            for level in range(depth)
            for part in LEVEL_PARTS
        },
        **{quantile_field(probability): value for probability, value in quantiles},
    }


def _restate_staleness(
    connection: sa.Connection, rows: list[dict[str, Any]], now: datetime
) -> None:
    states = read_states(connection, {row["model"] for row in rows}, {})
    for row in rows:
        reasons = states[row["model"]].staleness(now)
        row.update(stale=bool(reasons), stale_reason=reasons[0].code if reasons else None)


def _add_outcomes(connection: sa.Connection, rows: list[dict[str, Any]], now: datetime) -> None:
    histories = read_histories(connection, sorted({row["target"] for row in rows}))
    known = cache(lambda target, horizon: _outcomes(histories[target], horizon, now))
    for row in rows:
        if row["target"] in histories:
            origin = date.fromisoformat(row["origin"])
            row["realized"] = known(row["target"], row["horizon"]).get(origin)


def _outcomes(target: History, horizon: int, now: datetime) -> dict[date, float]:
    """By origin, on the target as it is known now. None are known of one that has no returns."""
    with suppress(Conflict):
        dates, returns = target_returns(target, to_instant(now))
        if (returns > -1).all():
            realized = outcomes(returns, horizon)
            ended = ~np.isnan(realized)
            return dict(zip(dates[ended].tolist(), realized[ended].tolist(), strict=True))
    return {}
