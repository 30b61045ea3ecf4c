"""Observations: uploading, reading and retracting."""

from contextlib import ExitStack
from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import TypeAdapter

from treecast.api.examples import example
from treecast.api.requests import spool
from treecast.api.responses import ALSO_CSV, csv_response, json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.observations import (
    NewObservation,
    ObservationList,
    ObservationsQuery,
    Retraction,
    UploadQuery,
    UploadResult,
)
from treecast.services.ingest.uploads import ingest
from treecast.services.observations import reading, retracting

router = new_router("Data")
router.lifespan_context = spool.clear_at_start

# Larger work goes to a subprocess, where it cannot hold up a forecast.
FEW_SERIES = 10

ROWS = [
    {"series": "payems", "date": "2008-09", "value": 137_139, "available_at": "2008-11-07"},
    {"series": "payems", "date": "2008-10", "value": 136_899, "available_at": "2008-11-07"},
]
ROWS_SCHEMA = {"type": "array", "minItems": 1, "items": TypeAdapter(NewObservation).json_schema()}
FILE_SCHEMA = {"type": "string", "format": "binary"}


def _object_of(field: str, schema: object) -> dict[str, object]:
    properties = {field: schema}
    return {
        "type": "object",
        "properties": properties,
        "required": [field],
        "additionalProperties": False,
    }


BODY = {
    "required": True,
    "content": {
        "application/json": {
            "schema": _object_of("observations", ROWS_SCHEMA),
            "examples": example({"observations": ROWS}),
        },
        "text/csv": {
            "schema": {"type": "string"},
            "examples": example("date,unemployment\n2018-10,3.8\n2018-11,3.7\n"),
        },
        "application/octet-stream": {"schema": FILE_SCHEMA},
        "multipart/form-data": {"schema": _object_of("file", FILE_SCHEMA)},
    },
}


@router.post(
    "/observations",
    summary="Upload observations",
    response_model=UploadResult,
    openapi_extra={"requestBody": BODY},
)
async def upload(request: Request, query: Annotated[UploadQuery, Query()]) -> Response:
    """Send JSON, CSV, Excel or Parquet, either as the body or in a form under `file`. It
    creates the series that do not exist yet, and stores everything or nothing."""
    runtime = runtime_of(request)
    with ExitStack() as files:
        body = await spool.receive(request.stream(), files)
        # A workbook or a Parquet file, which always has a NUL, may unpack to any size.
        run = runtime.call if isinstance(body, bytes) and b"\0" not in body else runtime.load
        receipt = await run(ingest, body, request.headers.get("content-type", ""), query)
    await runtime.series_changed(receipt.series_ids)
    return json_response(receipt.answer)


@router.get(
    "/observations",
    summary="Read observations, as known at any time",
    response_model=ObservationList,
    responses=ALSO_CSV,
)
async def read(request: Request, query: Annotated[ObservationsQuery, Query()]) -> Response:
    """In order of date, then series. With `vintages=all`, the CSV uploads back unchanged."""
    runtime = runtime_of(request)
    run = runtime.call if len(query.series) <= FEW_SERIES else runtime.load
    if query.format == "csv":
        return csv_response(await run(reading.export_observations, query))
    return json_response(await run(reading.list_observations, query))


@router.delete("/observations", summary="Retract a value", status_code=204)
async def retract(request: Request, retraction: Annotated[Retraction, Query()]) -> None:
    """From now on: answers `as_of` an earlier time still have it."""
    runtime = runtime_of(request)
    await runtime.call(retracting.retract, retraction)
    await runtime.series_changed([retraction.series])
