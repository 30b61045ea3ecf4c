"""An upload in JSON."""

import re
from codecs import BOM_UTF8
from dataclasses import replace

import numpy as np
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from treecast.contract.observations import Upload, UploadQuery
from treecast.errors import InvalidInput, TooLarge
from treecast.files.records import read_records
from treecast.files.types import SeriesRows

# Parsed, JSON takes about ten times its size.
MAX_JSON_BYTES = 128 * 2**20

_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(\{|\[\s*[\[\]{])")
_FOR_FILES = ("column", "date_column", "sheet", "table", "decimal", "delimiter", "missing")
_SHAPE = '{"observations": [{"series": "cpi", "date": "2024-01-31", "value": 1.5}]}'


def is_json(content: bytes) -> bool:
    return _OPENING.match(content) is not None


def read_json(content: bytes, query: UploadQuery) -> list[SeriesRows]:
    if len(content) > MAX_JSON_BYTES:
        raise TooLarge(
            f"A JSON upload is limited to {MAX_JSON_BYTES:,} bytes. Send CSV or Parquet, or parts."
        )
    for name in _FOR_FILES:
        if getattr(query, name):
            raise InvalidInput.of(name, "applies to files, and this body is JSON")
    try:
        records = Upload.model_validate_json(content.removeprefix(BOM_UTF8)).observations
    except ValidationError as error:
        raise _refusal(error.errors(include_input=False)[0]) from None

    values = np.array([record["value"] for record in records], dtype=np.float64)
    retracted = np.array([record.get("retracted", False) for record in records])
    if len(valued := np.flatnonzero(retracted & ~np.isnan(values))):
        raise _of_row(int(valued[0]), "value", "must be null in a retraction")
    readings = read_records(
        [record["series"] for record in records],
        [record["date"] for record in records],
        values,
        [record.get("available_at") for record in records],
        query.day_first,
    )
    if query.series and [read.id for read in readings] != [query.series]:
        raise InvalidInput.of("series", "leave it out, as each row of JSON names its own")
    if retracted.any():
        return [replace(read, retracted=retracted[read.lines - 1]) for read in readings]
    return readings


def _refusal(fault: ErrorDetails) -> InvalidInput:
    message = "unknown field" if fault["type"] == "extra_forbidden" else fault["msg"]
    match fault["loc"]:
        case (_, int(index), *field):
            return _of_row(index, ".".join(map(str, field)), message)
        case (field, *_):
            return InvalidInput.of(str(field), f"{message}. Send {_SHAPE}")
    return InvalidInput(f"{message}. Send {_SHAPE}")


def _of_row(index: int, field: str, message: str) -> InvalidInput:
    path = f"observations.{index}.{field}".rstrip(".")
    return InvalidInput(
        f"Row {index + 1} ({path}): {message}.",
        [{"row": index + 1, "field": path, "message": message}],
    )
