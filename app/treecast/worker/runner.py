"""Running a piece of work, whichever queue it came from."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any

from treecast.errors import Unavailable
from treecast.settings import Settings
from treecast.store.database import Database
from treecast.store.queue import Lane
from treecast.worker.processes import ProcessPool

DRAIN_SECONDS = 5

_FUNCTIONS: dict[Lane, str] = {
    "refresh": "treecast.services.forecasts.refresh:refresh_model",
    "job": "treecast.services.jobs:run_job",
}

log = logging.getLogger(__name__)


class Runner:
    """Jobs have processes of their own, at a lower priority, so that none holds up a refresh."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self.database = database
        self.pools: dict[Lane, ProcessPool] = {
            "refresh": ProcessPool(settings.fit_processes),
            "job": ProcessPool(settings.job_processes, niceness=10),
        }

    async def warm_up(self) -> None:
        await logged(self.pools["refresh"].run("treecast.services.fitting:warm_up"))

    async def run(self, lane: Lane, item: str) -> bool:
        """Never raises: what did not finish is still outstanding, and reconciling finds it."""
        work = self.pools[lane].run(_FUNCTIONS[lane], self.database, item)
        return await logged(work, lane=lane, item=item)

    def close(self) -> None:
        for pool in self.pools.values():
            pool.close()


async def logged(work: Awaitable[Any], **about: str) -> bool:
    """Whether `work` succeeded. Its failure goes to the log, and no further."""
    try:
        await work
    except Unavailable as error:
        log.warning(error.detail, extra={"fields": about})
    except Exception:
        log.exception("The worker met an error", extra={"fields": about})
    else:
        return True
    return False


async def repeat(work: Callable[[], Awaitable[Any]], pause_seconds: float) -> None:
    while True:
        await logged(work())
        await asyncio.sleep(pause_seconds)
