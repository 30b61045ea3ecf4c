"""Cutting a list into pages."""

from collections.abc import Callable, Sequence
from typing import TypeVar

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
        raise InvalidInput.of("cursor", "pass the `next` of the page before")
    return int(cursor)
