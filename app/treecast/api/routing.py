"""The checks that every route makes before it looks at a request: key, parameters and size."""

from collections import Counter
from collections.abc import Callable, Coroutine
from difflib import get_close_matches
from typing import Any, get_args, get_origin

import pydantic_core
from fastapi import APIRouter, Request, Response, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute
from starlette.types import Message

from treecast.api.access import authorise_exactly
from treecast.api.openapi import SCOPE_FIELD
from treecast.api.runtime import only_reading, runtime_of
from treecast.errors import InvalidInput, TooLarge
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
        parameters = {
            field.validation_alias or field.alias: _takes_list(field.field_info.annotation)
            for field in get_flat_params(self.dependant)
            if not isinstance(field.field_info, params.Path | params.Header)
        }

        async def guarded(request: Request) -> Response:
            runtime = runtime_of(request)
            if self.scope != "none":
                await authorise_exactly(runtime, request.scope, self.scope)
            if request.scope["query_string"]:
                _check_parameters(request, parameters)
            limit = runtime.settings.max_body_bytes
            if self.body_field is not None:
                limit = min(limit, runtime.settings.max_json_bytes, MAX_VALIDATED_BYTES)
                request = _LimitedRequest(request, limit)
                await request.take_as_json()
            elif not reads:
                request = _LimitedRequest(request, limit)
            only_reading.set(self.scope in ("none", "read"))
            if only_reading.get():
                # Only a route that stores nothing may be given up once it has begun.
                return await runtime.mirror.unless_lost(handle(request))
            if not runtime.mirror.in_step:
                await runtime.mirror.unless_lost(runtime.call(require_current_schema))
            return await handle(request)

        return guarded


class _LimitedRequest(Request):
    def __init__(self, request: Request, limit: int) -> None:
        refusal = TooLarge(f"The body is over the limit of {limit:,} bytes. Send less at once.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise refusal
        received = 0

        async def receive() -> Message:
            nonlocal received
            message = await request.receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        super().__init__(request.scope, receive)

    async def take_as_json(self) -> None:
        """Whatever its declared type: `curl -d` calls every body a form."""
        others = [item for item in self.scope["headers"] if item[0] != b"content-type"]
        self.scope["headers"] = [*others, (b"content-type", b"application/json")]
        if body := await self.body():
            try:
                # This parser refuses nesting deeper than 200.
                self._parsed = pydantic_core.from_json(body.removeprefix(b"\xef\xbb\xbf"))
            except ValueError as error:
                raise InvalidInput(f"The body is not valid JSON: {error}.") from None

    async def json(self) -> Any:
        return self._parsed if hasattr(self, "_parsed") else await super().json()


def _check_parameters(request: Request, repeatable: dict[str, bool]) -> None:
    for name, uses in Counter(name for name, _ in request.query_params.multi_items()).items():
        if name not in repeatable:
            close = get_close_matches(name.lower(), repeatable, n=1)
            known = ", ".join(repeatable) or "none"
            hint = f"Did you mean `{close[0]}`?" if close else f"This route takes: {known}."
            raise InvalidInput.of(name, f"unknown query parameter. {hint}")
        if uses > 1 and not repeatable[name]:
            raise InvalidInput.of(name, f"given {uses} times, but it takes one value")


def _takes_list(annotation: Any) -> bool:
    return get_origin(annotation) in (list, tuple) or any(map(_takes_list, get_args(annotation)))
