"""The life of a backtest or a search: started, run, watched and removed."""

import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

import sqlalchemy as sa

from treecast.contract.base import PageQuery
from treecast.errors import Conflict, NotFound, TooManyRequests, TreecastError, Unavailable
from treecast.services.paging import first_page
from treecast.store import jobs as store
from treecast.store.database import Database, Row
from treecast.terms import JobKind

MAX_ATTEMPTS = 5
PROGRESS_EVERY_SECONDS = 0.2

_RUNNERS: dict[JobKind, str] = {
    "backtest": "treecast.services.backtests.running:run",
    "search": "treecast.services.searches.running:run",
}

Progress = Callable[[float], None]


@dataclass(frozen=True)
class JobOutput:
    result: dict[str, Any]
    rows: bytes | None = None


class _Withdrawn(BaseException):
    """The job was cancelled. Not an Exception, so that no fit takes it for its own failure."""


def start_job(
    database: Database, kind: JobKind, request: dict[str, Any], max_queued: int
) -> dict[str, Any]:
    with database.write() as connection:
        if len(store.open_jobs(connection)) >= max_queued:
            raise TooManyRequests(
                f"{max_queued} jobs are queued or running, which is the limit. "
                "Wait for some, or cancel them.",
                retry_after=10,
            )
        job_id = f"{kind[0]}_{time.time_ns() // 1000:014x}{secrets.token_hex(4)}"
        return _as_reply(store.insert_job(connection, job_id, kind, request))


def get_job(database: Database, kind: JobKind, job_id: str) -> dict[str, Any]:
    """The fields of `contract.jobs.Job`, the stored `request`, and the result's own."""
    with database.read() as connection:
        return _as_reply(_existing(connection, kind, job_id))


def get_job_rows(database: Database, kind: JobKind, job_id: str) -> bytes:
    with database.read() as connection:
        job = _existing(connection, kind, job_id)
        if (rows := store.find_rows(connection, job_id)) is None:
            raise Conflict(f"The {kind} is {job.status}, and has rows only once it is done.")
        return rows


def list_jobs(
    database: Database, kind: JobKind, query: PageQuery
) -> tuple[list[dict[str, Any]], str | None]:
    """A page of jobs, newest first, and its `next`."""
    with database.read() as connection:
        rows = store.list_jobs(connection, kind, query.cursor, query.limit + 1)
    page, cursor = first_page(rows, query.limit, lambda row: row.id)
    return [_as_reply(row) for row in page], cursor


def delete_job(database: Database, kind: JobKind, job_id: str) -> None:
    """Cancel a job that has not ended, and remove one that has."""
    with database.write() as connection:
        _existing(connection, kind, job_id)
        if not store.update_open_job(connection, job_id, None, status="cancelled"):
            store.delete_job(connection, job_id)


def run_job(database: Database, job_id: str) -> None:
    """If this process dies, or the database does, the job stays open and is run again."""
    with database.write() as connection:
        job = store.claim_job(connection, job_id)
    if job is None:
        return

    def update(**values: Any) -> bool:
        with database.write() as connection:
            return store.update_open_job(connection, job_id, job.attempts, **values)

    if job.attempts > MAX_ATTEMPTS:
        update(status="failed", error=f"It was cut short {MAX_ATTEMPTS} times. Is memory short?")
        return
    try:
        output = resolve_name(_RUNNERS[job.kind])(database, job.request, _reporter(update))
        update(status="done", progress=1, result=output.result, rows=output.rows)
    except _Withdrawn:
        pass
    except Unavailable:
        raise
    except TreecastError as error:
        update(status="failed", error=error.detail)
    except Exception as error:
        update(status="failed", error=f"An unexpected {type(error).__name__}: see the worker's log")
        raise


def _reporter(update: Callable[..., bool]) -> Progress:
    reported_at = time.monotonic()

    def report(share: float) -> None:
        nonlocal reported_at
        if time.monotonic() - reported_at >= PROGRESS_EVERY_SECONDS:
            if not update(progress=min(float(share), 0.99)):
                raise _Withdrawn
            reported_at = time.monotonic()

    return report


def _existing(connection: sa.Connection, kind: JobKind, job_id: str) -> Row:
    if (row := store.find_job(connection, kind, job_id)) is None:
        raise NotFound(f"There is no {kind} '{job_id}'.")
    return row


def _as_reply(row: Row) -> dict[str, Any]:
    return {**row._asdict(), **(row.result or {})}
