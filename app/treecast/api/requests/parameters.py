"""Refusing the query parameters that FastAPI would ignore: unknown and repeated ones."""

from collections import Counter
from difflib import get_close_matches
from typing import Any, get_args, get_origin

from fastapi import Request, params
from fastapi.dependencies.utils import get_flat_params
from fastapi.routing import APIRoute

from treecast.errors import InvalidInput


def query_parameters(route: APIRoute) -> dict[str, bool]:
    """Their names, and whether each may be repeated."""
    return {
        field.validation_alias or field.alias: _takes_list(field.field_info.annotation)
        for field in get_flat_params(route.dependant)
        if not isinstance(field.field_info, params.Path | params.Header)
    }


def check_parameters(request: Request, repeatable: dict[str, bool]) -> None:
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
