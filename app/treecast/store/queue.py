"""Telling workers and servers of a change, within the transaction that makes it.

Postgres has procrastinate's queue and NOTIFY. SQLite has neither: its one worker looks in the
tables for what is outstanding, and its server is told by a call.
"""

from collections.abc import Sequence
from typing import Literal

import sqlalchemy as sa

from treecast.store.database import is_postgres

Lane = Literal["refresh", "job"]
LANES: tuple[Lane, ...] = ("refresh", "job")

MODELS_CHANNEL = "treecast_models"

# The same function that procrastinate's own client calls. The lock keeps a model to one worker.
_DEFER = sa.text(
    """
    SELECT procrastinate_defer_jobs_v1(array_agg(
        ROW(CAST(:lane AS varchar), CAST(:lane AS varchar), 0, :prefix || id, NULL,
            jsonb_build_object('id', id), NULL)::procrastinate_job_to_defer_v1))
    FROM unnest(CAST(:ids AS text[])) AS id
    """
)
_QUEUED = sa.text(
    "SELECT args ->> 'id' FROM procrastinate_jobs "
    "WHERE queue_name = :lane AND status IN ('todo', 'doing')"
)
_NOTIFY = sa.text("SELECT pg_notify(:channel, id) FROM unnest(CAST(:ids AS text[])) AS id")


def enqueue(connection: sa.Connection, lane: Lane, ids: Sequence[str]) -> None:
    if ids and is_postgres(connection):
        connection.execute(_DEFER, {"lane": lane, "prefix": f"{lane}:", "ids": list(ids)})


def enqueue_missing(connection: sa.Connection, lane: Lane, ids: Sequence[str]) -> None:
    """Enqueue those that are neither waiting nor running."""
    if ids and is_postgres(connection):
        queued = set(connection.scalars(_QUEUED, {"lane": lane}))
        enqueue(connection, lane, [item for item in ids if item not in queued])


def announce(connection: sa.Connection, model_ids: Sequence[str]) -> None:
    if model_ids and is_postgres(connection):
        connection.execute(_NOTIFY, {"channel": MODELS_CHANNEL, "ids": list(model_ids)})
