"""The record of published forecasts."""

from typing import Annotated

from fastapi import Path, Query, Request, Response

from treecast.api.responses import ALSO_CSV, csv_response, json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id
from treecast.contract.forecasts import Forecast
from treecast.contract.record import Changes, RecordPage, RecordQuery
from treecast.services import changes, record

router = new_router("Forecasts")

ForecastId = Annotated[Id, Path(alias="id", description="A forecast's `id`, from `GET /forecast`")]


@router.get(
    "/forecasts",
    summary="Published forecasts as flat rows, with their outcomes",
    response_model=RecordPage,
    responses=ALSO_CSV,
)
async def list_forecasts(request: Request, query: Annotated[RecordQuery, Query()]) -> Response:
    content = await runtime_of(request).call(record.list_forecasts, query)
    return csv_response(content) if query.format == "csv" else json_response(content)


@router.get("/forecasts/{id}", summary="A forecast as it was first served", response_model=Forecast)
async def get_published_forecast(request: Request, forecast_id: ForecastId) -> Response:
    return json_response(await runtime_of(request).call(record.get_forecast, forecast_id))


@router.get("/forecasts/{id}/changes", summary="What differs from the forecast before it")
async def get_changes(request: Request, forecast_id: ForecastId) -> Changes:
    return await runtime_of(request).call(changes.explain, forecast_id)
