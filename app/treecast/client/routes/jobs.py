"""Backtests and searches: started, awaited and removed."""

import math
import time
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, TypedDict, TypeVar, Unpack

from treecast.client.calls import Call, Progress, When, as_json, fields, path_of
from treecast.client.errors import JobFailed
from treecast.client.routes.base import Routes
from treecast.client.routes.data import Period
from treecast.client.routes.models import Definition
from treecast.contract.backtests import Backtest, BacktestList, ForecastRow
from treecast.contract.base import LONGEST_WAIT
from treecast.contract.jobs import Job
from treecast.contract.searches import Search, SearchList
from treecast.errors import Unavailable
from treecast.terms import Baseline

if TYPE_CHECKING:
    import pandas as pd

J = TypeVar("J", bound=Job)

PROGRESS_SECONDS = 0.25


class BacktestOptions(Period, total=False):
    horizons: Sequence[int] | None
    coverage: float | None
    quantiles: Sequence[float] | None
    baselines: Sequence[Baseline] | None
    shuffles: int | None
    delay_check: bool | None
    paper_protocol: bool | None


class SearchOptions(TypedDict, total=False):
    horizon: int | None
    generations: int | None
    population: int | None
    seed: int | None
    as_of: When | None
    delay: int | None


class JobRoutes(Routes):
    async def backtest(
        self, model: str | Definition, **options: Unpack[BacktestOptions]
    ) -> Backtest:
        """Backtest a stored model, or a definition without saving it, and wait for the figures."""
        return await self.wait_for(await self.start_backtest(model, **options))

    async def start_backtest(
        self, model: str | Definition, **options: Unpack[BacktestOptions]
    ) -> Backtest:
        body = as_json(fields(model=model, **options))
        return await self._reply(Backtest, Call("POST", "/backtests", body=body))

    async def get_backtest(self, backtest_id: str) -> Backtest:
        return await self._reply(Backtest, Call("GET", path_of("backtests", backtest_id)))

    async def list_backtests(self) -> list[Backtest]:
        return await self._items(BacktestList, lambda page: page.backtests, "/backtests")

    async def backtest_forecasts(
        self,
        backtest_id: str,
        *,
        horizon: int | None = None,
        start: When | None = None,
        end: When | None = None,
    ) -> "pd.DataFrame":
        """A row per origin and horizon."""
        path = path_of("backtests", backtest_id, "/forecasts")
        return await self._frame(ForecastRow, path, fields(horizon=horizon, start=start, end=end))

    async def delete_backtest(self, backtest_id: str) -> None:
        """Cancel one that has not ended, or remove one that has."""
        await self.request("DELETE", path_of("backtests", backtest_id))

    async def search(
        self, target: str, series: Iterable[str], **options: Unpack[SearchOptions]
    ) -> Search:
        """Breed signals for a target from these series, and wait for the candidates."""
        return await self.wait_for(await self.start_search(target, series, **options))

    async def start_search(
        self, target: str, series: Iterable[str], **options: Unpack[SearchOptions]
    ) -> Search:
        ids = [series] if isinstance(series, str) else list(series)
        body = as_json(fields(target=target, series=ids, **options))
        return await self._reply(Search, Call("POST", "/searches", body=body))

    async def get_search(self, search_id: str) -> Search:
        return await self._reply(Search, Call("GET", path_of("searches", search_id)))

    async def list_searches(self) -> list[Search]:
        return await self._items(SearchList, lambda page: page.searches, "/searches")

    async def delete_search(self, search_id: str) -> None:
        """Cancel one that has not ended, or remove one that has."""
        await self.request("DELETE", path_of("searches", search_id))

    async def wait_for(
        self, job: J, *, timeout: float | None = None, progress: Progress | None = None
    ) -> J:
        """The backtest or search once it is done.

        Raises `JobFailed` if it fails or is cancelled, and `Unavailable` after `timeout` seconds,
        when it is left running.
        """
        path = path_of("backtests" if isinstance(job, Backtest) else "searches", job.id)
        deadline = time.monotonic() + (math.inf if timeout is None else timeout)
        while not job.ended:
            left = max(0, deadline - time.monotonic())
            hold = min(left, PROGRESS_SECONDS if progress else LONGEST_WAIT)
            job = await self._reply(type(job), Call("GET", path, hold=hold))
            if progress:
                progress(job.progress)
            if not job.ended and time.monotonic() >= deadline:
                raise Unavailable(f"The job {job.id} is still {job.status} after {timeout:g} s.")
        if job.status != "done":
            raise JobFailed(job)
        return job
