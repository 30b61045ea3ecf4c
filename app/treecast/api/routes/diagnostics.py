"""A model's diagnostics."""

from typing import Annotated

from fastapi import Query, Request, Response

from treecast.api.examples import ModelId
from treecast.api.responses import json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.diagnostics import Diagnostics, DiagnosticsQuery

router = new_router("Models")


@router.get(
    "/models/{id}/diagnostics",
    summary="Get a model's calibration, attachments over time and residuals",
    response_model=Diagnostics,
)
async def get_diagnostics(
    request: Request,
    model_id: ModelId,
    query: Annotated[DiagnosticsQuery, Query()],
) -> Response:
    """They come from a replay of the model's whole walk, so each forecast is out of sample."""
    function = "treecast.services.diagnostics:diagnose"
    return json_response(await runtime_of(request).replay(request, function, model_id, query))
