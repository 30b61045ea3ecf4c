"""The example values in /docs. They work on the demo's data."""

from typing import Annotated, Any

from fastapi import Path

from treecast.contract.base import Id

DEMO_MODEL = "sp500"


def example(value: object) -> dict[str, Any]:
    """As `openapi_examples`."""
    return {"demo": {"summary": "On the demo's data", "value": value}}


ModelId = Annotated[Id, Path(alias="id", openapi_examples=example(DEMO_MODEL))]
