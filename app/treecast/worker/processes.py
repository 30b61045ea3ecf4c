"""Subprocesses for anything that computes: on a thread it would starve the event loop."""

import asyncio
import multiprocessing
import os
import resource
import signal
import sys
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from treecast.errors import Unavailable
from treecast.worker.exits import exit_with_parent

Function = Callable[..., Any] | str

BELOW_THE_SERVER = 4
RETIRED_PAST_BYTES = 2**30

# Children are forked from a server that has imported the numerics once.
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["treecast.worker.preload"])


class ProcessPool:
    """Processes that start on demand and die alone: one that is killed takes no other's work."""

    def __init__(
        self, size: int, niceness: int = BELOW_THE_SERVER, retired_past: int = RETIRED_PAST_BYTES
    ) -> None:
        """A process seldom gives memory back, so one that has held `retired_past` is replaced."""
        self.size = size
        self._niceness = niceness
        self._retired_past = retired_past
        self._slots = asyncio.Semaphore(size)
        self._idle: list[_Process] = []

    async def run(self, function: Function, *args: Any) -> Any:
        """`function` may be given as "module:name", to keep its imports out of this process."""
        async with self._slots:
            process, worth_keeping = self._take(), False
            try:
                call, peak = await process.run(function, args)
                worth_keeping = peak < self._retired_past
                return call.result()
            except BrokenProcessPool as error:
                raise Unavailable(
                    "The process that had this work died. If it happens again, memory is short.",
                    retry_after=1,
                ) from error
            finally:
                if worth_keeping:
                    self._idle.append(process)
                else:
                    process.kill()

    def close(self) -> None:
        while self._idle:
            self._idle.pop().kill()

    def _take(self) -> "_Process":
        # The one used last has the warmest caches.
        while self._idle:
            process = self._idle.pop()
            if process.is_alive():
                return process
            process.kill()
        return _Process(self._niceness)


class _Process:
    def __init__(self, niceness: int) -> None:
        self._executor = ProcessPoolExecutor(1, _CONTEXT, _prepare, (niceness,))
        self._pid: int | None = None

    async def run(self, function: Function, args: tuple[Any, ...]) -> tuple[Future[Any], int]:
        """The ended call, and the most bytes that the process has held."""
        if self._pid is None:
            # The first submission blocks until the fork server is up.
            try:
                started = await asyncio.to_thread(self._executor.submit, os.getpid)
            except (OSError, EOFError) as error:
                raise BrokenProcessPool from error
            self._pid = await asyncio.wrap_future(started)
        call = self._executor.submit(_call, function, args)
        return call, await asyncio.wrap_future(self._executor.submit(_peak_bytes))

    def is_alive(self) -> bool:
        return any(child.pid == self._pid for child in multiprocessing.active_children())

    def kill(self) -> None:
        if self._pid is not None and self.is_alive():
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)
        self._executor.shutdown(wait=False, cancel_futures=True)


def _prepare(niceness: int) -> None:
    os.nice(niceness)
    # Ctrl-C reaches the whole group, but it is the parent that decides when its children end.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    exit_with_parent()


def _peak_bytes() -> int:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit


def _call(function: Function, args: tuple[Any, ...]) -> Any:
    return (resolve_name(function) if isinstance(function, str) else function)(*args)
