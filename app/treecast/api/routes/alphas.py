"""Grinold and Kahn's forecasting formula. These routes store nothing."""

from typing import Annotated

from fastapi import Body, Request, Response

from treecast.api.examples import example
from treecast.api.requests.bodies import answer_json, takes_json
from treecast.api.routing import needs, new_router
from treecast.api.runtime import runtime_of
from treecast.contract.alphas import (
    Alphas,
    AlphasRequest,
    EstimatedAlphas,
    EstimateRequest,
    GeneralAlphas,
    GeneralRequest,
    Scores,
    ScoresRequest,
)
from treecast.services.alphas.combining import answer_alphas
from treecast.services.alphas.general import answer_general
from treecast.services.alphas.scores import answer_scores

router = new_router("Alphas")

_RANKS = {"kind": "rank", "best": "lowest", "values": [2, 1, None, 3]}
_VIEWS = {
    "assets": [{"id": "axp", "volatility": 0.2326}, {"id": "ko", "volatility": 0.1892}],
    "sources": [
        {"name": "broker", "ic": "good", "kind": "buy_sell", "values": {"axp": "buy"}},
        {"name": "analyst", "ic": 0.09, "scores": {"axp": 0.35, "ko": -0.48}},
    ],
    "correlation": [[1, 0.25], [0.25, 1]],
}
_COVARIANCES = {
    "forecasts": [6, 5.5],
    "expected_forecasts": [2, 0.5],
    "forecast_covariance": [[16, 5], [5, 25]],
    "cross_covariance": [[3, 4]],
    "return_covariance": [[81]],
}
_STORED = {"target": "sp500", "signals": ["vix", "nasdaq"], "horizon": 5, "lags": 1}


@router.post(
    "/scores",
    summary="Turn raw views into scores",
    response_model=Scores,
    openapi_extra=needs("read") | takes_json(ScoresRequest, _RANKS),
)
async def score_views(request: Request) -> Response:
    """Tips are `positive`, `very_positive`, `negative` or `very_negative`; calls `up` or `down`;
    views `buy`, `hold` or `sell`. The other kinds are numbers."""
    return await answer_json(request, ScoresRequest, answer_scores)


@router.post(
    "/alphas",
    summary="Turn the views of one or more sources into alphas",
    response_model=Alphas,
    openapi_extra=needs("read") | takes_json(AlphasRequest, _VIEWS),
)
async def combine_views(request: Request) -> Response:
    """Alpha is volatility · IC · score. Each asset combines the sources that cover it, allowing
    for their correlation."""
    return await answer_json(request, AlphasRequest, answer_alphas)


@router.post(
    "/alphas/general",
    summary="Apply the basic forecasting formula to any covariances",
    response_model=GeneralAlphas,
    openapi_extra=needs("read") | takes_json(GeneralRequest, _COVARIANCES),
)
async def refine_forecasts(request: Request) -> Response:
    """Alpha is Cov(r, g) · Var(g)⁻¹ · (g − E g), for returns r and raw forecasts g."""
    return await answer_json(request, GeneralRequest, answer_general)


@router.post(
    "/alphas/estimate",
    summary="Estimate an alpha from the history of stored series",
    openapi_extra=needs("read"),
)
async def estimate_alphas(
    request: Request, body: Annotated[EstimateRequest, Body(openapi_examples=example(_STORED))]
) -> EstimatedAlphas:
    """The regression of the target's outcomes on its signals as they were known on each day,
    with the ICs shrunk by their uncertainty."""
    answer: EstimatedAlphas = await runtime_of(request).replay(
        request, "treecast.services.alphas.estimating:estimate_alphas", body
    )
    return answer
