"""Each model's current publication, and the record of all that were published."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any

import sqlalchemy as sa

from treecast.store.database import Row
from treecast.store.membership import among
from treecast.store.schema.models import forecasts, models, publications


def publish(
    connection: sa.Connection,
    model_id: str,
    revision: int,
    head: bytes,
    distribution: bytes,
    records: Sequence[dict[str, Any]],
) -> None:
    """The model's row must be locked, so that its record's positions follow its commits."""
    key = {"model_id": model_id, "revision": revision}
    connection.execute(publications.delete().where(publications.c.model_id == model_id))
    connection.execute(publications.insert(), {**key, "head": head, "distribution": distribution})
    connection.execute(forecasts.insert(), [{**key, **record} for record in records])


def read_states(
    connection: sa.Connection, model_ids: Collection[str] | None = None
) -> Sequence[Row]:
    """Where each model stands, with the revision of its publication as `published`."""
    query = (
        sa.select(
            *models.c["id", "version", "wanted", "settled", "next_change_at"],
            *models.c["error_code", "error_message", "refreshes", "refresh_seconds"],
            publications.c.revision.label("published"),
        )
        .outerjoin(publications)
        .where(~models.c.deleted)
    )
    if model_ids is not None:
        query = query.where(among(models.c.id, model_ids))
    return connection.execute(query).all()


def read_publications(connection: sa.Connection, model_ids: Collection[str]) -> dict[str, Row]:
    query = publications.select().where(among(publications.c.model_id, model_ids))
    return {row.model_id: row for row in connection.execute(query)}


def find_forecast(connection: sa.Connection, forecast_id: str) -> Row | None:
    return connection.execute(forecasts.select().where(forecasts.c.id == forecast_id)).first()


def find_last(
    connection: sa.Connection, model_id: str, horizon: int, before: int | None = None
) -> Row | None:
    query = forecasts.select().where(
        forecasts.c.model_id == model_id, forecasts.c.horizon == horizon
    )
    if before is not None:
        query = query.where(forecasts.c.position < before)
    return connection.execute(query.order_by(forecasts.c.position.desc()).limit(1)).first()


def list_forecasts(
    connection: sa.Connection,
    *,
    model_id: str | None,
    horizon: int | None,
    after: int = 0,
    limit: int | None = None,
    first: date | None = None,
    last: date | None = None,
    latest: bool = False,
) -> Sequence[Row]:
    """In the order of their publication."""
    query = sa.select(*forecasts.c["position", "id", "model_id", "body", "quantiles"])
    if latest:
        query = query.join(
            publications,
            (publications.c.model_id == forecasts.c.model_id)
            & (publications.c.revision == forecasts.c.revision),
        )
    if model_id:
        query = query.where(forecasts.c.model_id == model_id)
    if horizon:
        query = query.where(forecasts.c.horizon == horizon)
    if first:
        query = query.where(forecasts.c.origin >= first)
    if last:
        query = query.where(forecasts.c.origin <= last)
    query = query.where(forecasts.c.position > after).order_by(forecasts.c.position).limit(limit)
    return connection.execute(query).all()
