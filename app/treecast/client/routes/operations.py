"""Keys, health and metrics."""

from treecast.client.calls import Call, as_json, path_of
from treecast.client.routes.base import Routes
from treecast.contract.keys import Key, KeyList, NewKey
from treecast.errors import Unavailable
from treecast.terms import Scope


class OperationsRoutes(Routes):
    async def create_key(self, name: str, scope: Scope = "read") -> NewKey:
        """Its `key` is shown only this once."""
        body = as_json({"name": name, "scope": scope})
        return await self._reply(NewKey, Call("POST", "/keys", body=body))

    async def list_keys(self) -> list[Key]:
        return await self._items(KeyList, lambda page: page.keys, "/keys")

    async def revoke_key(self, key_id: str) -> None:
        await self.request("DELETE", path_of("keys", key_id))

    async def is_live(self) -> bool:
        """Whether the server answers, at one try."""
        return await self._answers("/health/live")

    async def is_ready(self) -> bool:
        """Whether its database does too, at one try."""
        return await self._answers("/health/ready")

    async def metrics(self) -> str:
        """In Prometheus's text format."""
        return (await self.request("GET", "/metrics")).text

    async def _answers(self, path: str) -> bool:
        try:
            await self._session.attempt(Call("GET", path))
        except Unavailable:
            return False
        return True
