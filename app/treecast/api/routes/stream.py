"""New forecasts as server-sent events."""

import time
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Annotated

from fastapi import Header, Query, Request, Response
from fastapi.sse import EventSourceResponse, format_sse_event
from starlette.types import Receive, Scope, Send

from treecast.api.requests.access import authorise
from treecast.api.routing import new_router
from treecast.api.runtime import Runtime, runtime_of
from treecast.contract.base import Id
from treecast.contract.forecasts import Choice
from treecast.errors import NotFound, TooManyRequests, Unauthorized, Unavailable
from treecast.services.forecasts import record

BATCH = 100
LOOK_SECONDS = 0.5
KEEP_ALIVE_SECONDS = 15

router = new_router("Forecasts")


class _CountedStream(EventSourceResponse):
    def __init__(self, runtime: Runtime, events: AsyncIterator[bytes]) -> None:
        super().__init__(events, headers={"Cache-Control": "no-cache", "X-Accel-Buffering": "no"})
        self._runtime = runtime

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self._runtime.open_streams >= (limit := self._runtime.settings.max_streams):
            raise TooManyRequests(
                f"{limit} streams are open, which is the limit. Poll /forecast with its ETag.",
                retry_after=5,
            )
        self._runtime.open_streams += 1
        try:
            await super().__call__(scope, receive, send)
        finally:
            self._runtime.open_streams -= 1


@router.get(
    "/forecast/stream",
    summary="An event for each new forecast",
    response_class=Response,
    responses={200: {"content": {"text/event-stream": {}}}},
)
async def stream_forecasts(
    request: Request,
    choice: Annotated[Choice, Query()],
    last_event_id: Annotated[Id | None, Header(description="Replay what came after it")] = None,
) -> Response:
    """Each `forecast` event has the forecast's id as its own, and its JSON as data."""
    runtime = runtime_of(request)
    state = await runtime.mirror.find(choice.model, exact=True)
    horizon = state.horizon(choice.horizon)
    position = await runtime.call(record.start_of_stream, state.id, horizon, last_event_id)
    return _CountedStream(runtime, _events(request, state.id, horizon, position))


async def _events(request: Request, model: str, horizon: int, after: int) -> AsyncIterator[bytes]:
    """Until the server stops, the key is revoked, or the model or its horizon is gone."""
    runtime = runtime_of(request)
    yield format_sse_event(comment="open", retry=1000)
    caught_up_to, sent_at = None, time.monotonic()
    with suppress(NotFound, Unauthorized):
        while not runtime.closing and horizon in (state := runtime.mirror.known(model)).horizons:
            authorise(runtime, request.scope, "read")
            if state.published == caught_up_to:
                await runtime.mirror.changed(model, LOOK_SECONDS)
            else:
                try:
                    rows = await runtime.call(record.published_after, model, horizon, after, BATCH)
                except Unavailable:
                    await runtime.mirror.changed(model, LOOK_SECONDS)
                    continue
                for row in rows:
                    yield format_sse_event(data_str=row.body.decode(), event="forecast", id=row.id)
                    after = row.position
                if len(rows) < BATCH:
                    caught_up_to = state.published
            if time.monotonic() - sent_at > KEEP_ALIVE_SECONDS:
                yield format_sse_event(comment="alive")
                sent_at = time.monotonic()
