"""Series."""

from typing import Annotated

from fastapi import Body, Path, Query, Request, Response

from treecast.api.examples import example
from treecast.api.responses import ALSO_CSV, csv_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id
from treecast.contract.series import Series, SeriesDefinition, SeriesList, SeriesQuery
from treecast.services.series import defining, describing

router = new_router("Data")

DemoId = Annotated[Id, Path(alias="id", openapi_examples=example("core_cpi"))]
OwnId = Annotated[Id, Path(alias="id", openapi_examples=example("retail_sales"))]
DEFINITION = {"kind": "indicator", "frequency": "monthly", "publication_lag_days": 17}


@router.get("/series", summary="List the series", response_model=SeriesList, responses=ALSO_CSV)
async def list_series(
    request: Request, query: Annotated[SeriesQuery, Query()]
) -> SeriesList | Response:
    if query.format == "csv":
        return csv_response(await runtime_of(request).call(describing.export_series))
    return await runtime_of(request).call(describing.list_series, query)


@router.put(
    "/series/{id}",
    summary="Define a series, or change it",
    responses={201: {"model": Series, "description": "The series is new"}},
)
async def put_series(
    request: Request,
    response: Response,
    series_id: OwnId,
    definition: Annotated[SeriesDefinition, Body(openapi_examples=example(DEFINITION))],
) -> Series:
    """An upload creates its series by itself, so this is mostly for changing one."""
    runtime = runtime_of(request)
    stored, created = await runtime.call(defining.put_series, series_id, definition)
    await runtime.series_changed([series_id])
    response.status_code = 201 if created else 200
    return stored


@router.get("/series/{id}", summary="A series' definition and extent")
async def get_series(request: Request, series_id: DemoId) -> Series:
    return await runtime_of(request).call(describing.get_series, series_id)


@router.delete("/series/{id}", summary="Delete a series and its observations", status_code=204)
async def delete_series(request: Request, series_id: OwnId) -> None:
    """One that a model reads cannot be deleted."""
    await runtime_of(request).call(defining.delete_series, series_id)
