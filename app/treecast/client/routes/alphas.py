"""Raw views into scores and alphas. None of these stores anything."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict, Unpack

from treecast.client.calls import Call, When, as_json, fields
from treecast.client.routes.base import R, Routes
from treecast.contract.alphas import (
    Alphas,
    EstimatedAlphas,
    GeneralAlphas,
    Scores,
    Source,
    ViewKind,
)
from treecast.contract.models import Signal

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


class ScoringOptions(TypedDict, total=False):
    up_share: float | None
    best: Literal["lowest", "highest"] | None
    method: Literal["linear", "normal"] | None
    weights: Sequence[float | None] | None


class EstimateOptions(TypedDict, total=False):
    horizon: int | None
    lags: int | None
    naive: float | None
    as_of: When | None


class AlphaRoutes(Routes):
    async def scores(
        self,
        kind: ViewKind,
        values: Iterable[float | str | None],
        **options: Unpack[ScoringOptions],
    ) -> list[float | None]:
        """A score per view. None is no view, and gets none."""
        body = fields(kind=kind, values=list(values), **options)
        return (await self._compute(Scores, "/scores", body)).scores

    async def alphas(
        self,
        assets: Sequence[Mapping[str, Any]],
        sources: Sequence[Mapping[str, Any] | Source],
        *,
        correlation: "ArrayLike | None" = None,
        asset_correlation: "ArrayLike | None" = None,
        benchmark_return: float | None = None,
    ) -> Alphas:
        """Volatility · IC · score for each asset, from the sources that cover it."""
        body = fields(
            assets=assets,
            sources=sources,
            correlation=correlation,
            asset_correlation=asset_correlation,
            benchmark_return=benchmark_return,
        )
        return await self._compute(Alphas, "/alphas", body)

    async def general_alphas(
        self,
        *,
        forecasts: "ArrayLike",
        expected_forecasts: "ArrayLike",
        forecast_covariance: "ArrayLike",
        cross_covariance: "ArrayLike",
        return_covariance: "ArrayLike | None" = None,
    ) -> GeneralAlphas:
        """The basic forecasting formula, for any covariances."""
        body = fields(
            forecasts=forecasts,
            expected_forecasts=expected_forecasts,
            forecast_covariance=forecast_covariance,
            cross_covariance=cross_covariance,
            return_covariance=return_covariance,
        )
        return await self._compute(GeneralAlphas, "/alphas/general", body)

    async def estimate_alphas(
        self,
        target: str,
        signals: Sequence[Signal | Mapping[str, Any]],
        **options: Unpack[EstimateOptions],
    ) -> EstimatedAlphas:
        """From the history of stored series."""
        body = fields(target=target, signals=signals, **options)
        return await self._compute(EstimatedAlphas, "/alphas/estimate", body)

    async def _compute(self, kind: type[R], path: str, body: Mapping[str, Any]) -> R:
        return await self._reply(kind, Call("POST", path, body=as_json(body), idempotent=True))
