"""A request whose body is refused once it passes a limit, declared or not."""

from codecs import BOM_UTF8
from typing import Any

import pydantic_core
from fastapi import Request
from starlette.types import Message

from treecast.errors import InvalidInput, TooLarge


class LimitedRequest(Request):
    def __init__(self, request: Request, limit: int) -> None:
        refusal = TooLarge(f"The body is over the limit of {limit:,} bytes. Send less at once.")
        if int(request.headers.get("content-length", 0)) > limit:
            raise refusal
        received = 0

        async def receive() -> Message:
            nonlocal received
            message = await request.receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise refusal
            return message

        super().__init__(request.scope, receive)

    async def take_as_json(self) -> None:
        """Whatever its declared type: `curl -d` calls every body a form."""
        others = [item for item in self.scope["headers"] if item[0] != b"content-type"]
        self.scope["headers"] = [*others, (b"content-type", b"application/json")]
        if body := await self.body():
            try:
                # This parser refuses nesting deeper than 200.
                self._parsed = pydantic_core.from_json(body.removeprefix(BOM_UTF8))
            except ValueError as error:
                raise InvalidInput(f"The body is not valid JSON: {error}.") from None

    async def json(self) -> Any:
        return self._parsed if hasattr(self, "_parsed") else await super().json()
