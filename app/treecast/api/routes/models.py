"""Models, their versions and their trees."""

from typing import Annotated

from fastapi import Body, Path, Query, Request, Response

from treecast.api.examples import ModelId, example
from treecast.api.forecasts.results import find_result, find_state
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id, PageQuery
from treecast.contract.forecasts import Moment
from treecast.contract.models import Model, ModelDefinition, ModelList, Tree, VersionList
from treecast.services import models

router = new_router("Models")

OwnId = Annotated[Id, Path(alias="id", openapi_examples=example("nasdaq"))]
DEFINITION = {
    "target": "nasdaq",
    "horizons": [1, 21],
    "signals": [
        "vix",
        {"name": "inflation", "series": "core_cpi", "steps": [{"op": "growth", "periods": 12}]},
    ],
}


@router.get("/models", summary="List the models")
async def list_models(request: Request, query: Annotated[PageQuery, Query()]) -> ModelList:
    return await runtime_of(request).call(models.list_models, query)


@router.put(
    "/models/{id}",
    summary="Define a model, or change it",
    responses={201: {"model": Model, "description": "The model is new"}},
)
async def put_model(
    request: Request,
    response: Response,
    model_id: OwnId,
    definition: Annotated[ModelDefinition, Body(openapi_examples=example(DEFINITION))],
) -> Model:
    """Each change makes a new version, and queues a refresh."""
    runtime = runtime_of(request)
    model, created = await runtime.call(models.put_model, model_id, definition)
    await runtime.model_changed(model_id)
    response.status_code = 201 if created else 200
    return model


@router.get("/models/{id}", summary="A model's definition, and how its last refresh went")
async def get_model(request: Request, model_id: ModelId) -> Model:
    return await runtime_of(request).call(models.get_model, model_id)


@router.delete("/models/{id}", summary="Delete a model", status_code=204)
async def delete_model(request: Request, model_id: OwnId) -> None:
    """The forecasts that it published stay on the record."""
    runtime = runtime_of(request)
    await runtime.call(models.delete_model, model_id)
    await runtime.model_changed(model_id)


@router.get("/models/{id}/versions", summary="Every definition that a model has had")
async def list_versions(
    request: Request, model_id: ModelId, query: Annotated[PageQuery, Query()]
) -> VersionList:
    return await runtime_of(request).call(models.list_versions, model_id, query)


@router.post("/models/{id}/versions/{version}/restore", summary="Put a model back to a version")
async def restore_version(
    request: Request,
    model_id: ModelId,
    version: Annotated[int, Path(ge=1, le=models.MAX_VERSION, openapi_examples=example(1))],
) -> Model:
    """That definition becomes the newest version; none is lost."""
    runtime = runtime_of(request)
    model = await runtime.call(models.restore_version, model_id, version)
    await runtime.model_changed(model_id)
    return model


@router.get("/models/{id}/tree", summary="The signal tree, and where the target is attached")
async def get_tree(request: Request, model_id: ModelId, moment: Annotated[Moment, Query()]) -> Tree:
    state = await find_state(request, model_id, moment)
    publication, stale = await find_result(request, state, moment.as_of)
    return publication.tree(stale)
