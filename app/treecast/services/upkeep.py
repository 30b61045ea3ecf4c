"""The periodic rounds that make up for anything lost, and bound what is kept."""

from datetime import timedelta

from treecast.store import fits, jobs, models, queue
from treecast.store.database import Database
from treecast.store.queue import Lane


def reconcile(database: Database) -> dict[Lane, list[str]]:
    """All outstanding work. Whatever of it the queue lacks is put back on the queue."""
    with database.read() as connection:
        # Looking first keeps an idle worker from taking SQLite's write lock.
        idle = not (
            models.any_value_came_due(connection)
            or models.outstanding_refreshes(connection)
            or jobs.open_jobs(connection)
        )
    if idle:
        return {}
    with database.write() as connection:
        models.mark_values_come_due(connection)
        work: dict[Lane, list[str]] = {
            "refresh": models.outstanding_refreshes(connection),
            "job": jobs.open_jobs(connection),
        }
        for lane, ids in work.items():
            queue.enqueue_missing(connection, lane, ids)
    return work


def prune(database: Database, keep_jobs: int, keep_jobs_days: int) -> None:
    with database.write() as connection:
        jobs.prune_jobs(connection, keep_jobs, timedelta(days=keep_jobs_days))
        fits.prune_fits(connection)
