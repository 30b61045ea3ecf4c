"""The client for asyncio."""

from typing import Any, Self

from treecast.client.routes.every import EveryRoute
from treecast.client.session import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Session
from treecast.client.wires import AsyncWire


class AsyncClient(EveryRoute):
    """`Client`, with the same arguments, whose methods are awaited."""

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        retries: int = DEFAULT_RETRIES,
        **httpx_options: Any,
    ) -> None:
        super().__init__(Session(AsyncWire, url, key, timeout, retries, httpx_options))

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()
