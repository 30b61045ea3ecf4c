"""An upload from its body to its answer."""

from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from treecast.contract.observations import UploadQuery
from treecast.errors import InvalidInput
from treecast.files.reading import read_file
from treecast.files.types import ReadOptions
from treecast.services.ingest.forms import is_form, read_form
from treecast.services.ingest.records import is_json, read_json
from treecast.services.ingest.storing import store_rows
from treecast.store.database import Database


class Receipt(NamedTuple):
    answer: bytes  # an UploadResult, already JSON, since the event loop must not write a long one
    series_ids: list[str]  # those that may have changed


def ingest(
    database: Database, body: bytes | Path, content_type: str, query: UploadQuery
) -> Receipt:
    """JSON and each kind of file are told apart by their bytes, whatever type is declared."""
    with body.open("rb") if isinstance(body, Path) else BytesIO(body) as stream:
        content = read_form(stream, content_type) if is_form(content_type) else stream.read()
    if not content or content.isspace():
        raise InvalidInput("The upload is empty. Send JSON, or a file: curl --data-binary @FILE.")
    if is_json(content):
        readings, report = read_json(content, query), None
    else:
        reading = read_file(content, _read_options(query))
        readings, report = reading.series, reading.report
    del content
    result = store_rows(database, readings, query).model_copy(update={"file": report})
    changed = [] if query.dry_run else [read.id for read in readings]
    return Receipt(result.model_dump_json().encode(), changed)


def _read_options(query: UploadQuery) -> ReadOptions:
    return ReadOptions(
        columns=tuple(query.column),
        series=query.series,
        sheet=query.sheet,
        table=query.table,
        day_first=query.day_first,
        missing=tuple(query.missing),
        decimal=query.decimal,
        delimiter=query.delimiter,
        date_column=query.date_column,
        frequency=query.frequency,
    )
