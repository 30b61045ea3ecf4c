"""A model's forecasts as they are published, across lost connections."""

import logging
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from treecast.client.calls import Call, as_id, fields
from treecast.client.errors import Unreachable, not_treecast
from treecast.client.routes.forecasts import ForecastRoutes
from treecast.client.session import LONGEST_PAUSE, pause_after
from treecast.contract.forecasts import Forecast
from treecast.errors import TooManyRequests, TreecastError, Unavailable

# The server sends a comment every 15 seconds.
SILENCE_SECONDS = 45

log = logging.getLogger("treecast.client")


class StreamRoutes(ForecastRoutes):
    async def stream(
        self, model: str, *, horizon: int | None = None, after: str | None = None
    ) -> AsyncGenerator[Forecast, None]:
        """The current forecast and each new one, or all that follow the one with the id `after`.

        Once the server has answered, it reconnects for as long as it takes, and neither misses a
        forecast nor repeats one.
        """
        answered, failures = False, 0
        while True:
            try:
                if after is None:
                    # Its id is where to resume, should the connection drop before any event.
                    current = await self.forecast(model, horizon=horizon)
                    answered, after, horizon = True, current.id, current.horizon
                    yield current
                async with aclosing(self._connection(model, horizon, after)) as events:
                    async for forecast in events:
                        answered, failures = True, 0
                        if forecast:
                            after, horizon = forecast.id, forecast.horizon
                            yield forecast
                raise Unreachable("The server closed the stream.")
            except (Unavailable, TooManyRequests) as error:
                if isinstance(error, Unreachable) and not answered:
                    raise
                log.warning("The stream of '%s' will resume: %s", model, error.detail)
                answered, failures = True, failures + 1
                await self._session.wire.sleep(min(pause_after(error, failures), LONGEST_PAUSE))

    async def _connection(
        self, model: str, horizon: int | None, after: str | None
    ) -> AsyncGenerator[Forecast | None, None]:
        """None stands for a sign of life."""
        session = self._session
        resume = {"Last-Event-ID": as_id(after)} if after is not None else {}
        call = Call("GET", "/forecast/stream", fields(model=model, horizon=horizon), headers=resume)
        response = await session.attempt(call, stream_timeout=SILENCE_SECONDS)
        try:
            if not response.headers.get("Content-Type", "").startswith("text/event-stream"):
                raise TreecastError(not_treecast(response))
            with session.reporting_silence(call):
                async for name, data in _events(session.wire.chunks(response)):
                    yield Forecast.model_validate_json(data) if name == b"forecast" else None
        finally:
            await session.wire.release(response)


async def _events(chunks: AsyncIterator[bytes]) -> AsyncIterator[tuple[bytes, bytes]]:
    """Each whole event's name and data. One that is cut off is dropped, to be sent again."""
    rest = b""
    async for chunk in chunks:
        *blocks, rest = (rest + chunk).split(b"\n\n")
        for block in blocks:
            parts = dict(line.partition(b":")[::2] for line in block.split(b"\n"))
            yield parts.get(b"event", b"").strip(), parts.get(b"data", b"")
