"""Hearing which models other processes have changed."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

import psycopg

from treecast.store.database import Database, outage_as_unavailable
from treecast.store.queue import MODELS_CHANNEL

# Given a time-out in seconds: the ids of the models that changed, or None if any may have.
Changes = Callable[[float], Awaitable[set[str] | None]]


@asynccontextmanager
async def listen(database: Database) -> AsyncIterator[Changes]:
    if not database.is_postgres:
        yield asyncio.sleep
        return
    with outage_as_unavailable():
        connection = await psycopg.AsyncConnection.connect(database.conninfo, autocommit=True)
        async with connection:
            await connection.execute(f"LISTEN {MODELS_CHANNEL}")

            async def changes(timeout: float) -> set[str]:
                heard = connection.notifies(timeout=timeout, stop_after=1)
                return {notification.payload async for notification in heard}

            yield changes
