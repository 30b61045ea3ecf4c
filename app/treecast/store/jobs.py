"""Backtests and searches, from queued to finished."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sa

from treecast.store import queue
from treecast.store.database import Row, database_now
from treecast.store.schema.operations import jobs
from treecast.terms import JobKind

_OPEN = jobs.c.status.in_(["queued", "running"])
_WITHOUT_ROWS = [column for column in jobs.c if column.name != "rows"]


def insert_job(
    connection: sa.Connection, job_id: str, kind: JobKind, request: dict[str, Any]
) -> Row:
    statement = jobs.insert().values(
        id=job_id,
        kind=kind,
        status="queued",
        progress=0,
        attempts=0,
        request=request,
        created_at=database_now(connection),
    )
    queue.enqueue(connection, "job", [job_id])
    return connection.execute(statement.returning(*_WITHOUT_ROWS)).one()


def find_job(connection: sa.Connection, kind: JobKind, job_id: str) -> Row | None:
    query = sa.select(*_WITHOUT_ROWS).where(jobs.c.id == job_id, jobs.c.kind == kind)
    return connection.execute(query).first()


def find_rows(connection: sa.Connection, job_id: str) -> bytes | None:
    rows: bytes | None = connection.scalar(sa.select(jobs.c.rows).where(jobs.c.id == job_id))
    return rows


def list_jobs(
    connection: sa.Connection, kind: JobKind, before: str | None, limit: int
) -> Sequence[Row]:
    """Newest first: ids sort by time."""
    query = sa.select(*_WITHOUT_ROWS).where(jobs.c.kind == kind)
    if before:
        query = query.where(jobs.c.id < before)
    return connection.execute(query.order_by(jobs.c.id.desc()).limit(limit)).all()


def open_jobs(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(jobs.c.id).where(_OPEN).order_by(jobs.c.id)))


def claim_job(connection: sa.Connection, job_id: str) -> Row | None:
    return connection.execute(
        jobs.update()
        .where(jobs.c.id == job_id, _OPEN)
        .values(status="running", progress=0, attempts=jobs.c.attempts + 1)
        .returning(*_WITHOUT_ROWS)
    ).first()


def update_open_job(
    connection: sa.Connection, job_id: str, attempt: int | None, **values: Any
) -> bool:
    """False if the job has ended, or if a later attempt has taken it over."""
    statement = jobs.update().where(jobs.c.id == job_id, _OPEN)
    if attempt is not None:
        statement = statement.where(jobs.c.attempts == attempt)
    if "status" in values:
        values["finished_at"] = database_now(connection)
    return connection.execute(statement.values(values)).rowcount > 0


def delete_job(connection: sa.Connection, job_id: str) -> None:
    connection.execute(jobs.delete().where(jobs.c.id == job_id))


def prune_jobs(connection: sa.Connection, keep: int, age: timedelta) -> None:
    newest = sa.select(jobs.c.id).where(~_OPEN).order_by(jobs.c.finished_at.desc()).limit(keep)
    too_old = jobs.c.finished_at < database_now(connection) - age
    connection.execute(jobs.delete().where(~_OPEN, too_old | jobs.c.id.not_in(newest)))
