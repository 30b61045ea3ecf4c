"""The forecast, its fan and its scenarios."""

import asyncio
from typing import Annotated

from fastapi import Body, Query, Request, Response

from treecast.api.examples import DEMO_MODEL, example
from treecast.api.forecasts.answers import answer_for, latest_answer
from treecast.api.forecasts.results import find_result, find_state, replay
from treecast.api.forecasts.shortcut import remember
from treecast.api.routing import needs, new_router
from treecast.api.runtime import runtime_of
from treecast.contract.forecasts import Fan, FanQuery, Forecast, ForecastQuery, ScenarioRequest

router = new_router("Forecasts")


@router.get(
    "/forecast",
    summary="The mixture forecast, with an interval per level",
    response_model=Forecast,
    responses={304: {"description": "The forecast with this `If-None-Match` still stands"}},
)
async def get_forecast(request: Request, query: Annotated[ForecastQuery, Query()]) -> Response:
    """The worker's latest result or, with `as_of`, a replay. Check `stale` before acting on it."""
    state = await find_state(request, query.model, query, query.horizon)
    if query.as_of is None:
        if query.wait is None:
            remember(request.scope, query)
        return latest_answer(runtime_of(request).mirror, state, query)
    publication, stale = await find_result(request, state, query.as_of)
    return answer_for(publication, state.horizon(query.horizon), query, stale)


@router.get("/forecast/fan", summary="The forecast at each step up to the horizon")
async def get_fan(request: Request, query: Annotated[FanQuery, Query()]) -> Fan:
    state = await find_state(request, query.model, query, query.horizon)
    horizon = state.horizon(query.horizon)
    publication, stale = await find_result(request, state, query.as_of, horizon)
    # Each step of a `paper` fan is a convolution.
    return await asyncio.to_thread(publication.fan, horizon, query.coverage, stale)


@router.post(
    "/forecast/scenario",
    summary="The forecast if signals had other values",
    openapi_extra=needs("read"),
)
async def post_scenario(
    request: Request,
    scenario: Annotated[
        ScenarioRequest,
        Body(openapi_examples=example({"model": DEMO_MODEL, "signals": {"vix": 45}})),
    ],
) -> Forecast:
    """Stores nothing."""
    state = await runtime_of(request).mirror.find(scenario.model, exact=True)
    horizon = state.horizon(scenario.horizon)
    publication = await replay(request, state, scenario.as_of, scenario.signals)
    stale = publication.lateness(publication.head.as_of)
    return publication.reply(horizon, scenario.coverage, scenario.quantiles, stale)
