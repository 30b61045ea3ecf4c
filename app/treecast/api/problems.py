"""Every error becomes a problem-details answer here, and nowhere else."""

from collections.abc import Mapping, Sequence
from typing import Any, get_args

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.routing import Match

from treecast.contract.problems import PROBLEM_MEDIA_TYPE, Problem
from treecast.errors import InvalidInput, TreecastError, Unauthorized
from treecast.terms import Op

MAX_LISTED = 100
MAX_SPELT_OUT = 3


def answer_errors(app: FastAPI) -> None:
    kinds = (TreecastError, RequestValidationError, HTTPException, ClientDisconnect, Exception)
    for kind in kinds:
        app.add_exception_handler(kind, _answer)


def refusal(error: TreecastError) -> Response:
    headers = {"Retry-After": str(error.retry_after)} if error.retry_after else {}
    if isinstance(error, Unauthorized):
        headers["WWW-Authenticate"] = "Bearer"
    return _problem(error.status, error.detail, error.errors, headers)


async def _answer(request: Request, error: Exception) -> Response:
    match error:
        case TreecastError():
            return refusal(error)
        case RequestValidationError():
            return refusal(_invalid(error.errors()))
        case HTTPException(status_code=404 | 405):
            detail = f"There is no route {request.method} {request.scope['path']}. See /docs."
            allowed = {"Allow": _methods_at(request)} if error.status_code == 405 else None
            return _problem(error.status_code, detail, headers=allowed)
        case HTTPException():
            return _problem(error.status_code, error.detail, headers=error.headers)
        case ClientDisconnect():
            return _problem(400, "The request was cut off before its end.")
    return _problem(500, "An unexpected error. The log has it under this answer's X-Request-ID.")


def _methods_at(request: Request) -> str:
    """Starlette names only those of the path's first route."""
    return ", ".join(
        method
        for method in ("GET", "POST", "PUT", "DELETE")
        for route in request.app.routes
        if route.matches({**request.scope, "method": method})[0] == Match.FULL
    )


def _invalid(faults: Sequence[Mapping[str, Any]]) -> InvalidInput:
    # The input is never echoed: it may be huge, or a NaN that JSON cannot hold.
    errors = [
        {"field": _field(fault["loc"]), "message": _message(fault)} for fault in faults[:MAX_LISTED]
    ]
    detail = "; ".join(f"{each['field']}: {each['message']}" for each in errors[:MAX_SPELT_OUT])
    if len(faults) > MAX_SPELT_OUT:
        detail += f"; and {len(faults) - MAX_SPELT_OUT} more"
    return InvalidInput(detail, errors)


def _field(location: Sequence[str | int]) -> str:
    source, *path = location
    named = [
        str(part)
        for before, part in zip([source, *path], path, strict=False)
        if not (str(part).startswith("[") or _is_tag(before, part, path))
    ]
    return ".".join(named) or str(source)


def _is_tag(before: str | int, part: str | int, path: Sequence[str | int]) -> bool:
    """pydantic names the member of a union, such as a step's `op`, as if it were a field."""
    return before == "[model]" or (
        isinstance(before, int) and part in get_args(Op) and "steps" in path
    )


def _message(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "extra_forbidden":
        return "unknown field"
    return str(fault["msg"]).removeprefix("Value error, ")


def _problem(
    status: int,
    detail: str,
    errors: Sequence[Mapping[str, Any]] = (),
    headers: Mapping[str, str] | None = None,
) -> Response:
    problem = Problem.of(status, detail, errors)
    return Response(problem.model_dump_json(), status, headers, PROBLEM_MEDIA_TYPE)
