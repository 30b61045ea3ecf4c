"""Answers that skip FastAPI's own serialisation, which is too slow for a large table."""

from typing import Any

import orjson
from fastapi import Response

# As a route's `responses`, where `format=csv` is on offer.
ALSO_CSV: dict[int | str, dict[str, Any]] = {200: {"content": {"text/csv": {}}}}


def json_response(content: object) -> Response:
    """`content` is JSON already, as bytes, or is made of plain values and arrays. NaN is null."""
    if not isinstance(content, bytes):
        content = orjson.dumps(content, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_UTC_Z)
    return Response(content, media_type="application/json")


def csv_response(content: bytes) -> Response:
    return Response(content, media_type="text/csv")
