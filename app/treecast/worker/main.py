"""A whole worker, alone or inside a server."""

import asyncio
from collections.abc import Awaitable, Callable

from treecast.services.upkeep import prune
from treecast.settings import Settings
from treecast.store.database import Database
from treecast.worker.local import LocalQueue
from treecast.worker.runner import Runner, repeat

PRUNE_SECONDS = 60


class Worker:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database = database
        self._settings = settings
        self._wake = asyncio.Event()

    def wake(self) -> None:
        """There may be new work. On Postgres the queue itself says so."""
        self._wake.set()

    async def work(self, on_refresh: Callable[[str], Awaitable[None]] | None = None) -> None:
        """Until cancelled; work under way then has a few seconds to end."""
        runner = Runner(self._database, self._settings)
        try:
            await runner.warm_up()
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(repeat(self._prune, PRUNE_SECONDS))
                if self._database.is_postgres:
                    from treecast.worker.postgres import PostgresQueue

                    tasks.create_task(PostgresQueue(runner).work())
                elif on_refresh:
                    tasks.create_task(LocalQueue(runner, self._wake, on_refresh).work())
        finally:
            runner.close()

    async def _prune(self) -> None:
        settings = self._settings
        await asyncio.to_thread(prune, self._database, settings.keep_jobs, settings.keep_jobs_days)
