"""The ways in which a route's answer is read: one reply, every page, or a frame."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import httpx
from pydantic import ValidationError

from treecast.client.calls import Call, as_json, fields
from treecast.client.errors import not_treecast
from treecast.client.session import Session
from treecast.contract.base import Page, Reply
from treecast.errors import TreecastError

if TYPE_CHECKING:
    import pandas as pd

R = TypeVar("R", bound=Reply)
P = TypeVar("P", bound=Page)
T = TypeVar("T")


class Routes:
    def __init__(self, session: Session) -> None:
        self._session = session

    async def request(
        self, /, method: str, path: str, *, body: object = None, **query: Any
    ) -> httpx.Response:
        """Any route's own response, with the client's key, retries and errors."""
        content = None if body is None else as_json(body)
        wait = query.pop("wait", None)
        call = Call(method.upper(), "/" + path.lstrip("/"), fields(**query), content, wait=wait)
        return await self._session.send(call)

    async def close(self) -> None:
        await self._session.wire.close()

    async def _reply(self, kind: type[R], call: Call) -> R:
        response = await self._session.send(call)
        try:
            # Replies embed requests, which would refuse a field that a later server has added.
            return kind.model_validate_json(response.content, extra="allow")
        except ValidationError as error:
            raise TreecastError(not_treecast(response)) from error

    async def _items(
        self,
        kind: type[P],
        items_of: Callable[[P], list[T]],
        path: str,
        query: Mapping[str, Any] | None = None,
    ) -> list[T]:
        items, cursor = [], None
        while True:
            call = Call("GET", path, {**(query or {}), **fields(cursor=cursor)})
            page = await self._reply(kind, call)
            items += items_of(page)
            if (cursor := page.next) is None:
                return items

    async def _frame(self, row: type[Reply], path: str, query: Mapping[str, Any]) -> "pd.DataFrame":
        """From CSV, which is one snapshot, and quicker than JSON to write and to read."""
        response = await self._session.send(Call("GET", path, {**query, "format": "csv"}))
        if not response.headers.get("Content-Type", "").startswith("text/csv"):
            raise TreecastError(not_treecast(response))

        def read() -> "pd.DataFrame":
            from treecast.client.frames.reading import read_frame

            return read_frame(response.content, row)

        return await self._session.wire.compute(read)
