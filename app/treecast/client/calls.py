"""One request, and Python's values as the API spells them."""

from collections.abc import AsyncIterator, Callable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from typing import Any
from urllib.parse import quote

import httpx
import pydantic_core

from treecast.contract.base import normalise_id
from treecast.errors import InvalidInput

When = date | str
"""An instant with its offset, or a date, which stands for 23:59:59 UTC."""

Progress = Callable[[float], object]
"""Called with the share that is done, from 0 to 1."""

CHUNK_BYTES = 2**18

# `from` is a keyword in Python.
_RANGE = {"start": "from", "end": "to"}


@dataclass(frozen=True)
class Call:
    method: str
    path: str
    query: Mapping[str, Any] = field(default_factory=dict)
    body: bytes | None = None
    content_type: str = "application/json"
    headers: Mapping[str, str] = field(default_factory=dict)
    wait: float | None = None  # seconds for all attempts together
    hold: float | None = None  # the `wait` of each attempt
    idempotent: bool = False  # beyond GET and PUT, which always are
    progress: Progress | None = None

    @property
    def repeatable(self) -> bool:
        # Not DELETE: a second one is a 404, or removes the job that the first one cancelled.
        return self.idempotent or self.method in ("GET", "PUT")


class Body(httpx.SyncByteStream, httpx.AsyncByteStream):
    """Sent in pieces, as httpx copies what is left of a whole body after each partial write."""

    def __init__(self, content: bytes, progress: Progress | None) -> None:
        self._content, self._progress = content, progress

    def __iter__(self) -> Iterator[bytes]:
        for start in range(0, len(self._content), CHUNK_BYTES):
            yield self._content[start : start + CHUNK_BYTES]
            if self._progress:
                self._progress(min(1, (start + CHUNK_BYTES) / len(self._content)))

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for chunk in self:
            yield chunk


def as_id(name: str) -> str:
    """As the server stores it, so that a `/` or a `,` in a name is never read as syntax."""
    try:
        return normalise_id(name)
    except ValueError as error:
        raise InvalidInput.of("id", str(error)) from None


def path_of(collection: str, name: str, rest: str = "") -> str:
    return f"/{collection}/{quote(as_id(name))}{rest}"


def fields(**given: Any) -> dict[str, Any]:
    """Those that are not None, under the API's names."""
    return {
        _RANGE.get(name, name): _spelt(value, as_day=name in ("start", "end", "date"))
        for name, value in given.items()
        if value is not None
    }


def as_json(content: object) -> bytes:
    try:
        return pydantic_core.to_json(content, fallback=_plain)
    except pydantic_core.PydanticSerializationError as error:
        raise InvalidInput(f"The request cannot be written as JSON: {error}") from None


def _spelt(value: Any, as_day: bool) -> Any:
    # pandas writes a date as midnight with no time zone.
    if isinstance(value, datetime) and (as_day or (not value.tzinfo and value.time() == time())):
        value = value.date()
    if isinstance(value, date):
        return value.isoformat()
    return value.tolist() if hasattr(value, "tolist") else value


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, and pandas's index."""
    return value.tolist()
