"""The worker on Postgres: procrastinate's queue, kept alive through outages and dead peers."""

import asyncio
from functools import partial

import procrastinate
from procrastinate.jobs import Status
from procrastinate.worker import Worker

from treecast.services.upkeep import reconcile
from treecast.store.queue import LANES, Lane
from treecast.worker.runner import DRAIN_SECONDS, Runner, repeat

HEARTBEAT_SECONDS = 2
STALLED_SECONDS = 10
SWEEP_SECONDS = 1
POLL_SECONDS = 0.25


class PostgresQueue:
    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._workers: dict[Lane, Worker] = {}
        self._running: set[int | None] = set()
        self._unaccounted: set[int | None] = set()
        connector = procrastinate.PsycopgConnector(
            conninfo=runner.database.conninfo,
            min_size=1,
            max_size=4,
            timeout=5,
            # The pool would double its pause for five minutes, and so sleep through a recovery.
            reconnect_timeout=1,
        )
        self._app = procrastinate.App(connector=connector)
        for lane in LANES:
            self._app.task(name=lane, queue=lane, pass_context=True)(self._run)

    async def work(self) -> None:
        """Until cancelled."""
        await repeat(self._connect_and_work, pause_seconds=1)

    async def _connect_and_work(self) -> None:
        async with self._app.open_async(), asyncio.TaskGroup() as tasks:
            for lane in LANES:
                # procrastinate's worker stops when it loses the database.
                tasks.create_task(repeat(partial(self._work_on, lane), pause_seconds=1))
            tasks.create_task(repeat(self._sweep, SWEEP_SECONDS))

    async def _work_on(self, lane: Lane) -> None:
        self._workers[lane] = Worker(
            self._app,
            queues=[lane],
            concurrency=self._runner.pools[lane].size,
            fetch_job_polling_interval=POLL_SECONDS,
            shutdown_graceful_timeout=DRAIN_SECONDS,
            update_heartbeat_interval=HEARTBEAT_SECONDS,
            stalled_worker_timeout=STALLED_SECONDS,
            delete_jobs="always",
            install_signal_handlers=False,
        )
        await self._workers[lane].run()

    async def _run(self, context: procrastinate.JobContext, id: str) -> None:
        lane: Lane = "refresh" if context.job.queue == "refresh" else "job"
        self._running.add(context.job.id)
        try:
            await self._runner.run(lane, id)
        finally:
            self._running.discard(context.job.id)

    async def _sweep(self) -> None:
        """Drop the entries that nobody is working on; reconciling queues their work afresh.

        Those are a dead worker's, and our own whose start or end was lost with a connection.
        """
        manager = self._app.job_manager
        own = {worker.worker_id for worker in self._workers.values()}
        unaccounted = {
            job.id
            for job in await manager.list_jobs_async(status="doing")
            if job.worker_id in own and job.id not in self._running
        }
        lost, self._unaccounted = unaccounted & self._unaccounted, unaccounted
        stalled = await manager.get_stalled_jobs(seconds_since_heartbeat=STALLED_SECONDS)
        for job_id in lost | {job.id for job in stalled}:
            if job_id is not None:
                await manager.finish_job_by_id_async(job_id, Status.FAILED, delete_job=True)
        await asyncio.to_thread(reconcile, self._runner.database)
