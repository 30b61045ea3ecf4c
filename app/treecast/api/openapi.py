"""The OpenAPI document: FastAPI's, with the keys and the errors that every route has."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from treecast.api.examples import DEMO_MODEL, example
from treecast.contract.problems import PROBLEM_MEDIA_TYPE, Problem

SCOPE_FIELD = "x-scope"

_PROBLEM = {"content": {PROBLEM_MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}}
_TAGS = ["Forecasts", "Models", "Data", "Backtests", "Alphas", "Searches"]


def describe(app: FastAPI) -> dict[str, Any]:
    if app.openapi_schema:
        return app.openapi_schema
    document = get_openapi(
        title=app.title,
        version=app.version,
        description=app.description,
        routes=app.routes,
        tags=[{"name": tag} for tag in _TAGS],
    )
    components = document["components"]
    components["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    components["schemas"]["Problem"] = Problem.model_json_schema()
    for unused in ("HTTPValidationError", "ValidationError"):
        components["schemas"].pop(unused, None)
    for operations in document["paths"].values():
        for method, operation in operations.items():
            for parameter in operation.get("parameters", []):
                if parameter["name"] == "model":
                    parameter["examples"] = example(DEMO_MODEL)
                elif method == "get" and "examples" in parameter["schema"]:
                    # Swagger UI fills in a parameter's own examples, and not its schema's.
                    parameter["examples"] = example(parameter["schema"]["examples"][0])
            responses = operation["responses"]
            responses.pop("422", None)
            responses["4XX"] = {"description": "Refused: `detail` says why", **_PROBLEM}
            responses["503"] = {"description": "Not now: see `Retry-After`", **_PROBLEM}
            if operation[SCOPE_FIELD] != "none":
                operation["security"] = [{"key": []}]
    app.openapi_schema = document
    return document
