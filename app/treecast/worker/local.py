"""The worker on SQLite, where looking for what is outstanding is the whole queue."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from filelock import FileLock, Timeout

from treecast.services.upkeep import reconcile
from treecast.store.queue import Lane
from treecast.worker.runner import DRAIN_SECONDS, Runner, logged

POLL_SECONDS = 0.5


class LocalQueue:
    def __init__(
        self, runner: Runner, wake: asyncio.Event, on_refresh: Callable[[str], Awaitable[None]]
    ) -> None:
        self._runner = runner
        self._wake = wake
        self._on_refresh = on_refresh
        self._running: dict[tuple[Lane, str], asyncio.Task[None]] = {}

    async def work(self) -> None:
        """Until cancelled. A second server on the same file stands by until the first is gone."""
        lock = FileLock(f"{self._runner.database.address.database}.worker.lock")
        while not lock.is_locked:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                await asyncio.sleep(POLL_SECONDS)
        try:
            while True:
                self._wake.clear()
                await logged(self._start_outstanding())
                with suppress(TimeoutError):
                    async with asyncio.timeout(POLL_SECONDS):
                        await self._wake.wait()
        finally:
            await self._drain()
            lock.release()

    async def _start_outstanding(self) -> None:
        outstanding = await asyncio.to_thread(reconcile, self._runner.database)
        for lane, items in outstanding.items():
            for item in items:
                if (lane, item) not in self._running:
                    self._running[lane, item] = asyncio.create_task(self._run(lane, item))

    async def _run(self, lane: Lane, item: str) -> None:
        try:
            succeeded = await self._runner.run(lane, item)
            if lane == "refresh":
                await logged(self._on_refresh(item))
            if not succeeded:
                await asyncio.sleep(POLL_SECONDS)
        finally:
            del self._running[lane, item]
            self._wake.set()

    async def _drain(self) -> None:
        if tasks := list(self._running.values()):
            await asyncio.wait(tasks, timeout=DRAIN_SECONDS)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
