"""What a running server has: its database, its mirror of it, and places to run services."""

import asyncio
import signal
from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar, overload

from fastapi import Request

from treecast.api.mirror import Mirror
from treecast.errors import TooManyRequests, Unavailable
from treecast.services.forecasts.publication import Publication
from treecast.services.keys import digest
from treecast.settings import Settings
from treecast.store.database import open_database
from treecast.worker.exits import exit_in_time
from treecast.worker.main import Worker
from treecast.worker.processes import Function, ProcessPool

DATABASE_THREADS = 8  # for reading routes, and as many for the others
UPLOAD_PROCESSES = 2
UPLOADER_RETIRED_PAST_BYTES = 400 * 2**20  # It has no cache that is worth as much.

Result = TypeVar("Result")

only_reading: ContextVar[bool] = ContextVar("only_reading", default=False)


class Runtime:
    def __init__(self, settings: Settings, keyless: bool = False) -> None:
        self.settings = settings
        self.keyless = keyless
        key = settings.api_key
        self.admin_digest = digest(key.get_secret_value().strip().encode()) if key else None
        self.database = open_database(settings.resolve_database_url())
        self.mirror = Mirror(self.database)
        self.worker = Worker(self.database, settings)
        self.closing = False  # A request that only waits should then answer.
        self.open_streams = 0
        self.kept_replays: dict[Hashable, Publication] = {}
        # Writers that wait for a lock must not take every thread from the readers.
        self._readers = ThreadPoolExecutor(DATABASE_THREADS, "reader")
        self._writers = ThreadPoolExecutor(DATABASE_THREADS, "writer")
        self._replays = ProcessPool(settings.replay_processes)
        self._uploads = ProcessPool(UPLOAD_PROCESSES, retired_past=UPLOADER_RETIRED_PAST_BYTES)
        self._replays_by_key: Counter[str] = Counter()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        self._note_stop_signals()
        await self.mirror.load()
        tasks = [asyncio.create_task(self.mirror.follow())]
        if self.settings.worker:
            tasks.append(asyncio.create_task(self.worker.work(self._sync_model)))
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            self._replays.close()
            self._uploads.close()
            self.database.close()

    async def call(self, function: Callable[..., Result], *args: Any) -> Result:
        """`function(database, *args)` on a thread: for short database work."""
        threads = self._readers if only_reading.get() else self._writers
        return await asyncio.wrap_future(threads.submit(function, self.database, *args))

    @overload
    async def replay(
        self, request: Request, function: Callable[..., Result], *args: Any
    ) -> Result: ...

    @overload
    async def replay(self, request: Request, function: str, *args: Any) -> Any: ...

    async def replay(self, request: Request, function: Function, *args: Any) -> Any:
        """`function(database, *args)` in a subprocess: for whatever walks or fits."""
        key, limit = request.scope["key"], self.settings.max_replays_per_key
        if self._replays_by_key[key] >= limit:
            raise TooManyRequests(
                f"This key has {limit} replays under way, which is the limit. "
                "For many dates, run a backtest.",
                retry_after=1,
            )
        self._replays_by_key[key] += 1
        try:
            return await self._replays.run(function, self.database, *args)
        finally:
            self._replays_by_key[key] -= 1

    async def load(self, function: Callable[..., Result], *args: Any) -> Result:
        """`function(database, *args)` in a subprocess that no replay waits for: for bulk data."""
        result: Result = await self._uploads.run(function, self.database, *args)
        return result

    async def series_changed(self, series_ids: Collection[str]) -> None:
        """Call it after the commit and before the answer: no later read is then wrongly fresh."""
        self.worker.wake()
        if series_ids:
            with suppress(Unavailable):  # The write stands, and the mirror knows that it is behind.
                await self.mirror.sync_readers(series_ids)

    async def model_changed(self, model_id: str) -> None:
        self.worker.wake()
        await self._sync_model(model_id)

    def _note_stop_signals(self) -> None:
        """ASGI tells of a shutdown only after the last request has ended, which is too late."""

        def note(then: Callable[..., object], *args: object) -> None:
            self.closing = True
            exit_in_time()
            then(*args)

        for stop in (signal.SIGTERM, signal.SIGINT):
            if callable(servers_own := signal.getsignal(stop)):
                signal.signal(stop, partial(note, servers_own))

    async def _sync_model(self, model_id: str) -> None:
        with suppress(Unavailable):
            await self.mirror.sync([model_id])


def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime
