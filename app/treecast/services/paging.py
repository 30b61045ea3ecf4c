"""Cutting a list into pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

import orjson

from treecast.errors import InvalidInput

Item = TypeVar("Item")


def first_page(
    items: Sequence[Item], limit: int, cursor_of: Callable[[Item], object]
) -> tuple[Sequence[Item], str | None]:
    """Of up to `limit + 1` items, the page and its `next`."""
    page = items[:limit]
    return page, str(cursor_of(page[-1])) if len(items) > limit else None


def numeric_cursor(cursor: str | None, most: int = 2**63 - 1) -> int:
    if cursor is None:
        return 0
    if not cursor.isdecimal() or int(cursor) > most:
        raise bad_cursor()
    return int(cursor)


def bad_cursor() -> InvalidInput:
    return InvalidInput.of("cursor", "pass the `next` of the page before")


def json_page(name: str, batches: Iterable[Mapping[str, list[Any]]], cursor: str | None) -> bytes:
    """A page of flat rows, from their columns. NaN is null, and a naive instant is in UTC.

    Only one batch at a time is held as Python objects. None may be empty.
    """

    def written(columns: Mapping[str, list[Any]]) -> bytes:
        rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        return orjson.dumps(rows, option=orjson.OPT_NAIVE_UTC | orjson.OPT_UTC_Z)[1:-1]

    rows = orjson.Fragment(b"[%b]" % b",".join(map(written, batches)))
    return orjson.dumps({name: rows, "next": cursor})
