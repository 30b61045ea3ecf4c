"""This process's copy of the models' states and of the keys, kept in step with the database."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from treecast.errors import InvalidInput, NotFound, Unavailable
from treecast.services.definitions import no_such_model
from treecast.services.forecasts.states import ModelState, load_states
from treecast.services.keys import scopes_by_digest
from treecast.services.models import models_reading
from treecast.store.database import Database
from treecast.store.listening import listen
from treecast.terms import Scope

KEYS_SECONDS = 0.5
# A full reload makes up for a notification that never came, as behind a pooler.
RELOAD_SECONDS = 10
TRUSTED_SECONDS = 8
PATIENCE_SECONDS = 1

Result = TypeVar("Result")
log = logging.getLogger(__name__)


class Mirror:
    def __init__(self, database: Database) -> None:
        self.models: dict[str, ModelState] = {}
        self.scopes: dict[str, Scope] = {}
        self._database = database
        # One reader, so that an older read never lands after a newer one.
        self._thread = ThreadPoolExecutor(1, "mirror")
        self._reading = asyncio.Lock()
        self._confirmed_at = -math.inf
        self._reloaded_at = -math.inf
        self._keys_read_at = -math.inf
        self._watchers: dict[str, asyncio.Event] = {}

    @property
    def in_step(self) -> bool:
        return time.monotonic() - self._confirmed_at < TRUSTED_SECONDS

    async def unless_lost(self, work: Awaitable[Result]) -> Result:
        """Gives `work` up while the database is silent: a frozen one never fails a call."""
        task = asyncio.ensure_future(work)
        try:
            while True:
                was_in_step = self.in_step
                await asyncio.wait([task], timeout=PATIENCE_SECONDS)
                if task.done():
                    return task.result()
                if not (was_in_step or self.in_step):
                    raise Unavailable("The database does not answer.", retry_after=2)
        finally:
            task.cancel()

    def known(self, model_id: str | None) -> ModelState:
        """From memory alone. Without an id, the only model."""
        if model_id is not None:
            if (state := self.models.get(model_id)) is None:
                raise no_such_model(model_id)
            return state
        if len(self.models) > 1:
            raise InvalidInput.of("model", f"there are {len(self.models)} models, so name one")
        if not self.models:
            raise NotFound("There is no model yet. Define one with PUT /models/{id}.")
        return next(iter(self.models.values()))

    async def find(self, model_id: str | None, exact: bool = False) -> ModelState:
        """`exact` asks the database even if the model is in memory."""
        if exact or not (model_id in self.models if model_id else self.models):
            await self.sync([model_id] if model_id else None)
        return self.known(model_id)

    async def changed(self, model_id: str, timeout: float) -> None:
        """Returns when the model's state next changes, or after `timeout` seconds."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout):
                await self._watchers.setdefault(model_id, asyncio.Event()).wait()

    async def sync(self, model_ids: Collection[str] | None = None) -> None:
        async with self._turn():
            states = await self._read(load_states, model_ids, self.models)
            for model_id in self.models.keys() | states.keys() if model_ids is None else model_ids:
                if states.get(model_id) == self.models.get(model_id):
                    continue
                if model_id in states:
                    self.models[model_id] = states[model_id]
                else:
                    del self.models[model_id]
                if watcher := self._watchers.pop(model_id, None):
                    watcher.set()

    async def sync_readers(self, series_ids: Collection[str]) -> None:
        if model_ids := await self._read(models_reading, series_ids):
            await self.sync(model_ids)

    async def sync_keys(self) -> None:
        """Callers that arrive together share one read, so that a flood of bad keys costs little."""
        asked_at = time.monotonic()
        async with self._turn():
            if self._keys_read_at < asked_at:
                started = time.monotonic()
                self.scopes = await self._read(scopes_by_digest)
                self._keys_read_at = started

    async def load(self) -> None:
        await self.sync()
        await self.sync_keys()
        self._confirmed_at = self._reloaded_at = time.monotonic()

    async def follow(self) -> None:
        """Until cancelled."""
        while True:
            try:
                await self._follow_until_lost()
            except Exception as error:
                if self.in_step:
                    log.warning("Lost the database", exc_info=not isinstance(error, Unavailable))
                self._confirmed_at = -math.inf
                await asyncio.sleep(KEYS_SECONDS)

    async def _follow_until_lost(self) -> None:
        async with listen(self._database) as changes:
            await self.load()
            while True:
                changed = await changes(KEYS_SECONDS)
                overdue = time.monotonic() - self._reloaded_at > RELOAD_SECONDS
                if changed is None or overdue or not self.in_step:
                    await self.load()
                elif changed:
                    await self.sync(changed)
                if time.monotonic() - self._keys_read_at >= KEYS_SECONDS:
                    await self.sync_keys()
                if self.in_step:
                    self._confirmed_at = time.monotonic()

    def _turn(self) -> asyncio.Lock:
        # In an outage each read may take a whole time-out, and callers must not queue for theirs.
        if self._reading.locked() and not self.in_step:
            raise Unavailable("The database is unavailable.", retry_after=2)
        return self._reading

    async def _read(self, function: Callable[..., Result], *args: Any) -> Result:
        try:
            return await asyncio.wrap_future(self._thread.submit(function, self._database, *args))
        except Unavailable:
            # What this read missed is made up for by the next full reload.
            self._confirmed_at = -math.inf
            raise
