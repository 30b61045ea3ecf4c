"""JSON bodies that may be too large to parse on the event loop, as FastAPI would."""

from collections.abc import Callable
from typing import Any

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError

from treecast.api.examples import example
from treecast.api.requests.limited import LimitedRequest
from treecast.api.responses import json_response
from treecast.api.runtime import runtime_of
from treecast.contract.base import Input
from treecast.services.json_calls import Body, call_with_json

# A smaller body is not worth a place in the subprocesses' queue.
LARGE_BODY_BYTES = 32 * 1024


def takes_json(contract: type[Input], sample: object) -> dict[str, Any]:
    """As `openapi_extra`, for a route that reads its own body."""
    schema = contract.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inlined(node: Any) -> Any:
        if isinstance(node, list):
            return list(map(inlined, node))
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return inlined(definitions[node["$ref"].rpartition("/")[2]])
        return {key: inlined(value) for key, value in node.items()}

    content = {"application/json": {"schema": inlined(schema), "examples": example(sample)}}
    return {"requestBody": {"required": True, "content": content}}


async def answer_json(
    request: Request, contract: type[Body], service: Callable[[Body], Any]
) -> Response:
    """Parse the body as `contract`, call `service` on it and write its answer, off the loop."""
    runtime = runtime_of(request)
    body = await LimitedRequest(request, runtime.settings.max_json_bytes).body()
    if len(body) > LARGE_BODY_BYTES:
        answer = await runtime.replay(request, call_with_json, service, contract, body)
    else:
        answer = await runtime.call(call_with_json, service, contract, body)
    if isinstance(answer, list):
        raise RequestValidationError(
            [{**fault, "loc": ("body", *fault["loc"])} for fault in answer]
        )
    return json_response(answer)
