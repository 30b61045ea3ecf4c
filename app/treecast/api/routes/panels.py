"""A model's panel of signals."""

from typing import Annotated

from fastapi import Query, Request, Response

from treecast.api.examples import ModelId
from treecast.api.responses import ALSO_CSV, csv_response, json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.panels import PanelPage, PanelQuery

router = new_router("Models")


@router.get(
    "/models/{id}/signals",
    summary="Read a model's panel of signals",
    response_model=PanelPage,
    responses=ALSO_CSV,
)
async def read_panel(
    request: Request,
    model_id: ModelId,
    query: Annotated[PanelQuery, Query()],
) -> Response:
    """One row per row of the target. A cell shows what was known of its signal when that day
    ended, or with `delay` that many rows earlier."""
    table = await runtime_of(request).replay(
        request, "treecast.services.panels.tables:panel_table", model_id, query
    )
    return csv_response(table) if query.format == "csv" else json_response(table)
