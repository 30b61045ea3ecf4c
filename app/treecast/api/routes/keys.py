"""API keys."""

from contextlib import suppress
from typing import Annotated

from fastapi import Body, Path, Request

from treecast.api.examples import example
from treecast.api.routing import needs, new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id
from treecast.contract.keys import KeyList, KeyRequest, NewKey
from treecast.errors import Unavailable
from treecast.services import keys

router = new_router("Keys")


@router.post("/keys", summary="Make a key", status_code=201, openapi_extra=needs("admin"))
async def create_key(
    request: Request,
    wanted: Annotated[
        KeyRequest, Body(openapi_examples=example({"name": "grafana", "scope": "read"}))
    ],
) -> NewKey:
    return await runtime_of(request).call(keys.create_key, wanted)


@router.get("/keys", summary="List the keys, without their secrets", openapi_extra=needs("admin"))
async def list_keys(request: Request) -> KeyList:
    return await runtime_of(request).call(keys.list_keys)


@router.delete("/keys/{id}", summary="Revoke a key", status_code=204, openapi_extra=needs("admin"))
async def revoke_key(
    request: Request, key_id: Annotated[Id, Path(alias="id", description="From `POST /keys`")]
) -> None:
    """It stops working in this process at once, and in every other within 2 seconds."""
    runtime = runtime_of(request)
    await runtime.call(keys.revoke_key, key_id)
    with suppress(Unavailable):
        await runtime.mirror.sync_keys()
