"""Models' definitions, and marking those that a change leaves behind."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from treecast.store import queue
from treecast.store.database import Row, database_now, insert_into
from treecast.store.membership import among
from treecast.store.schema.base import UtcDateTime
from treecast.store.schema.models import model_series, model_versions, models, publications

# Changes closer together than QUIET are a burst, whose refresh waits for its end, up to MAX_HOLD.
QUIET = timedelta(seconds=0.2)
MAX_HOLD = timedelta(seconds=2)

_CURRENT = (
    sa.select(models, model_versions.c.definition, model_versions.c.created_at)
    .join(
        model_versions,
        (model_versions.c.model_id == models.c.id) & (model_versions.c.version == models.c.version),
    )
    .where(~models.c.deleted)
)


def find_model(connection: sa.Connection, model_id: str) -> Row | None:
    return connection.execute(_CURRENT.where(models.c.id == model_id)).first()


def read_definitions(
    connection: sa.Connection, model_ids: Collection[str]
) -> dict[str, dict[str, Any]]:
    rows = connection.execute(_CURRENT.where(among(models.c.id, model_ids)))
    return {row.id: row.definition for row in rows}


def ever_defined(connection: sa.Connection, model_id: str) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(models.c.id == model_id))))


def list_models(connection: sa.Connection, after: str, limit: int) -> Sequence[Row]:
    query = _CURRENT.where(models.c.id > after).order_by(models.c.id).limit(limit)
    return connection.execute(query).all()


def list_versions(
    connection: sa.Connection, model_id: str, after: int, limit: int
) -> Sequence[Row]:
    return connection.execute(
        model_versions.select()
        .where(model_versions.c.model_id == model_id, model_versions.c.version > after)
        .order_by(model_versions.c.version)
        .limit(limit)
    ).all()


def most_levels(connection: sa.Connection, model_id: str | None) -> int:
    """The greatest `max_levels` that this model, or any, has had."""
    levels = model_versions.c.definition["settings"]["max_levels"].as_integer()
    query = sa.select(sa.func.max(levels))
    if model_id:
        query = query.where(model_versions.c.model_id == model_id)
    return connection.scalar(query) or 0


def lock_model(connection: sa.Connection, model_id: str) -> Row | None:
    """The model's own row, deleted or not. Lock series first, to keep one order everywhere."""
    query = models.select().where(models.c.id == model_id).with_for_update(key_share=True)
    return connection.execute(query).first()


def reserve_id(connection: sa.Connection, model_id: str) -> None:
    """Make sure that there is a row to lock, so that two first versions cannot both be 1."""
    counters = dict.fromkeys(
        ["version", "wanted", "settled", "attempts", "refreshes", "refresh_seconds"], 0
    )
    connection.execute(
        insert_into(connection, models)
        .values(id=model_id, deleted=True, not_before=database_now(connection), **counters)
        .on_conflict_do_nothing()
    )


def update_model(connection: sa.Connection, model_id: str, **values: Any) -> None:
    connection.execute(models.update().where(models.c.id == model_id).values(values))


def add_version(
    connection: sa.Connection,
    model_id: str,
    definition: dict[str, Any],
    series_ids: Collection[str],
) -> None:
    """Make this the definition of a model whose row is locked."""
    version = connection.execute(
        models.update()
        .where(models.c.id == model_id)
        .values(version=models.c.version + 1, deleted=False, error_code=None, error_message=None)
        .returning(models.c.version)
    ).scalar_one()
    connection.execute(
        model_versions.insert().values(
            model_id=model_id,
            version=version,
            definition=definition,
            created_at=database_now(connection),
        )
    )
    connection.execute(model_series.delete().where(model_series.c.model_id == model_id))
    connection.execute(
        model_series.insert(), [{"model_id": model_id, "series_id": item} for item in series_ids]
    )
    mark_model(connection, model_id)


def mark_model(connection: sa.Connection, model_id: str) -> None:
    _mark_behind(connection, models.c.id == model_id)


def delete_model(connection: sa.Connection, model_id: str) -> None:
    update_model(connection, model_id, deleted=True, pending_since=None, next_change_at=None)
    for table in (model_series, publications):
        connection.execute(table.delete().where(table.c.model_id == model_id))
    queue.announce(connection, [model_id])


def readers(connection: sa.Connection, *series_ids: str) -> list[str]:
    """The models that read any of these series."""
    return sorted(set(connection.scalars(_reading(series_ids))))


def mark_readers(connection: sa.Connection, series_ids: Collection[str]) -> None:
    """Queue a refresh of exactly the models that read these series."""
    _mark_behind(connection, models.c.id.in_(_reading(series_ids)), by_data=True)


def any_value_came_due(connection: sa.Connection) -> bool:
    return bool(connection.scalar(sa.select(sa.exists().where(_came_due(connection)))))


def mark_values_come_due(connection: sa.Connection) -> None:
    """Queue the models that read a value which was stored ahead of its `available_at`."""
    _mark_behind(connection, _came_due(connection))


def _came_due(connection: sa.Connection) -> sa.ColumnElement[bool]:
    return models.c.next_change_at <= database_now(connection)


def _mark_behind(
    connection: sa.Connection, which: sa.ColumnElement[bool], by_data: bool = False
) -> None:
    behind = connection.execute(
        sa.select(models.c.id, models.c.pending_since)
        .where(which, ~models.c.deleted)
        .order_by(models.c.id)
        .with_for_update(key_share=True)
    ).all()
    if not behind:
        return
    now = database_now(connection)
    pending_since = sa.func.coalesce(models.c.pending_since, sa.literal(now, UtcDateTime))
    values: dict[str, Any] = {"not_before": now}
    if by_data:
        in_burst = (models.c.data_changed_at > now - QUIET) & (pending_since > now - MAX_HOLD)
        values["data_changed_at"] = now
        values["not_before"] = sa.case(
            (in_burst, sa.literal(now + QUIET, UtcDateTime)), else_=sa.literal(now, UtcDateTime)
        )
    ids = [row.id for row in behind]
    connection.execute(
        models.update()
        .where(among(models.c.id, ids))
        .values(
            wanted=models.c.wanted + 1,
            pending_since=pending_since,
            next_change_at=None,
            attempts=0,
            **values,
        )
    )
    queue.enqueue(connection, "refresh", [row.id for row in behind if not row.pending_since])
    queue.announce(connection, ids)


def outstanding_refreshes(connection: sa.Connection) -> list[str]:
    """The models that are behind and not held back after a failure, longest waiting first."""
    return list(
        connection.scalars(
            sa.select(models.c.id)
            .where(
                ~models.c.deleted,
                models.c.wanted > models.c.settled,
                models.c.not_before <= database_now(connection) + QUIET,
            )
            .order_by(models.c.not_before, models.c.id)
        )
    )


def _reading(series_ids: Collection[str]) -> sa.Select[str]:
    return sa.select(model_series.c.model_id).where(among(model_series.c.series_id, series_ids))
