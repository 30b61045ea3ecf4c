"""The record of published forecasts."""

from typing import Annotated

from fastapi import Path, Query, Request, Response

from treecast.api.responses import ALSO_CSV, csv_response, json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id
from treecast.contract.forecasts import Forecast
from treecast.contract.record import Changes, RecordPage, RecordQuery
from treecast.services.forecasts import changes, record, rows

router = new_router("Forecasts")

ForecastId = Annotated[Id, Path(alias="id", description="A forecast's `id`, from `GET /forecast`")]


@router.get(
    "/forecasts",
    summary="Published forecasts as flat rows, with their outcomes",
    response_model=RecordPage,
    responses=ALSO_CSV,
)
async def list_forecasts(request: Request, query: Annotated[RecordQuery, Query()]) -> Response:
    runtime = runtime_of(request)
    if query.format == "json":
        return json_response(await runtime.call(rows.list_forecasts, query))
    run = runtime.call if query.latest else runtime.load
    return csv_response(await run(rows.list_forecasts, query))


@router.get("/forecasts/{id}", summary="A forecast as it was first served", response_model=Forecast)
async def get_published_forecast(request: Request, forecast_id: ForecastId) -> Response:
    return json_response(await runtime_of(request).call(record.get_forecast, forecast_id))


@router.get("/forecasts/{id}/changes", summary="What differs from the forecast before it")
async def get_changes(request: Request, forecast_id: ForecastId) -> Changes:
    return await runtime_of(request).call(changes.explain, forecast_id)
