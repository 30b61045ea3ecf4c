"""Published forecasts as they were first served: by id, or in order for a stream."""

from collections.abc import Sequence

import sqlalchemy as sa

from treecast.errors import Conflict, NotFound
from treecast.store import forecasts as store
from treecast.store.database import Database, Row


def get_forecast(database: Database, forecast_id: str) -> bytes:
    """Its JSON, as first served."""
    with database.read() as connection:
        return bytes(existing_forecast(connection, forecast_id).body)


def existing_forecast(connection: sa.Connection, forecast_id: str) -> Row:
    if (row := store.find_forecast(connection, forecast_id)) is None:
        raise NotFound(f"There is no forecast '{forecast_id}'. GET /forecasts lists them.")
    return row


def start_of_stream(database: Database, model_id: str, horizon: int, last_seen: str | None) -> int:
    """The position after which a stream begins."""
    with database.read() as connection:
        if last_seen is None:
            row = store.find_last(connection, model_id, horizon)
            return row.position if row else 0
        row = existing_forecast(connection, last_seen)
        if row.model_id != model_id:
            raise Conflict(f"Last-Event-ID is a forecast of '{row.model_id}', not of '{model_id}'.")
        return int(row.position)


def published_after(
    database: Database, model_id: str, horizon: int, position: int, limit: int
) -> Sequence[Row]:
    with database.read() as connection:
        return store.list_forecasts(
            connection, model_id=model_id, horizon=horizon, after=position, limit=limit
        )
