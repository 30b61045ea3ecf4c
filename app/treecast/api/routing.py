"""The checks that every route makes before it looks at a request: key, parameters and size."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute

from treecast.api.openapi import SCOPE_FIELD
from treecast.api.requests.access import authorise_exactly
from treecast.api.requests.limited import LimitedRequest
from treecast.api.requests.parameters import check_parameters, query_parameters
from treecast.api.runtime import only_reading, runtime_of
from treecast.store.migrations import require_current_schema
from treecast.terms import Scope

# A body that FastAPI validates holds the event loop meanwhile. The largest model needs far less.
MAX_VALIDATED_BYTES = 2**20


def new_router(tag: str) -> APIRouter:
    return APIRouter(tags=[tag], route_class=GuardedRoute)


def needs(scope: Scope | None) -> dict[str, Any]:
    """As `openapi_extra`, in place of `read` for a GET and `write` otherwise. None needs no key."""
    return {SCOPE_FIELD: scope or "none"}


class GuardedRoute(APIRoute):
    def __init__(self, *args: Any, **options: Any) -> None:
        default = needs("read" if "GET" in options["methods"] else "write")
        options["openapi_extra"] = {**default, **(options.get("openapi_extra") or {})}
        self.scope = options["openapi_extra"][SCOPE_FIELD]
        super().__init__(*args, **options)

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        reads = "GET" in (self.methods or ())
        parameters = query_parameters(self)

        async def guarded(request: Request) -> Response:
            runtime = runtime_of(request)
            if self.scope != "none":
                await authorise_exactly(runtime, request.scope, self.scope)
            if request.scope["query_string"]:
                check_parameters(request, parameters)
            limit = runtime.settings.max_body_bytes
            if self.body_field is not None:
                limit = min(limit, runtime.settings.max_json_bytes, MAX_VALIDATED_BYTES)
                request = LimitedRequest(request, limit)
                await request.take_as_json()
            elif not reads:
                request = LimitedRequest(request, limit)
            only_reading.set(self.scope in ("none", "read"))
            if only_reading.get():
                # Only a route that stores nothing may be given up once it has begun.
                return await runtime.mirror.unless_lost(handle(request))
            if not runtime.mirror.in_step:
                await runtime.mirror.unless_lost(runtime.call(require_current_schema))
            return await handle(request)

        return guarded
