"""Forecasts, and the record of those that were published."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypedDict, Unpack

from treecast.client.calls import Call, When, as_json, fields, path_of
from treecast.client.routes.base import Routes
from treecast.contract.forecasts import Fan, Forecast
from treecast.contract.record import Changes, RecordPage, RecordRow

if TYPE_CHECKING:
    import pandas as pd


class FanOptions(TypedDict, total=False):
    horizon: int | None
    coverage: float | None
    as_of: When | None


class ForecastOptions(FanOptions, total=False):
    quantiles: Sequence[float] | None


class RecordOptions(TypedDict, total=False):
    horizon: int | None
    start: When | None
    end: When | None
    latest: bool | None


class ForecastRoutes(Routes):
    async def forecast(
        self,
        model: str | None = None,
        *,
        wait: float | None = None,
        **options: Unpack[ForecastOptions],
    ) -> Forecast:
        """The latest forecast: check `stale` before acting on it.

        With `wait`, it has taken in every write made before the call, or `Unavailable` is raised
        after that many seconds.
        """
        call = Call("GET", "/forecast", fields(model=model, **options), wait=wait)
        return await self._reply(Forecast, call)

    async def fan(
        self, model: str | None = None, *, wait: float | None = None, **options: Unpack[FanOptions]
    ) -> Fan:
        """The forecast at each step from 1 to the horizon."""
        call = Call("GET", "/forecast/fan", fields(model=model, **options), wait=wait)
        return await self._reply(Fan, call)

    async def scenario(
        self, model: str | None, signals: Mapping[str, float], **options: Unpack[ForecastOptions]
    ) -> Forecast:
        """The forecast if these signals had these values. It stores nothing."""
        body = as_json(fields(model=model, signals=dict(signals), **options))
        call = Call("POST", "/forecast/scenario", body=body, idempotent=True)
        return await self._reply(Forecast, call)

    async def get_forecast(self, forecast_id: str) -> Forecast:
        """A published forecast, exactly as it was first served."""
        return await self._reply(Forecast, Call("GET", path_of("forecasts", forecast_id)))

    async def changes(self, forecast_id: str) -> Changes:
        """What differs from the forecast before it."""
        path = path_of("forecasts", forecast_id, "/changes")
        return await self._reply(Changes, Call("GET", path))

    async def record(
        self, model: str | None = None, **options: Unpack[RecordOptions]
    ) -> "pd.DataFrame":
        """Published forecasts as a frame, with `realized` once it is known."""
        return await self._frame(RecordRow, "/forecasts", fields(model=model, **options))

    async def list_forecasts(
        self, model: str | None = None, **options: Unpack[RecordOptions]
    ) -> list[RecordRow]:
        query = fields(model=model, **options)
        return await self._items(RecordPage, lambda page: page.forecasts, "/forecasts", query)
