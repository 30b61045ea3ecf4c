"""Models, their versions, and what they see."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Unpack

from treecast.client.calls import Call, When, as_json, fields, path_of
from treecast.client.routes.base import Routes
from treecast.client.routes.data import Period
from treecast.contract.diagnostics import Diagnostics
from treecast.contract.models import (
    Model,
    ModelDefinition,
    ModelList,
    ModelVersion,
    Tree,
    VersionList,
)
from treecast.contract.panels import PanelRow

if TYPE_CHECKING:
    import pandas as pd

Definition = Mapping[str, Any] | ModelDefinition | ModelVersion


class ModelRoutes(Routes):
    async def put_model(self, model: str, definition: Definition) -> Model:
        """Define a model, or change it. The same definition again makes no new version."""
        call = Call("PUT", path_of("models", model), body=as_json(definition))
        return await self._reply(Model, call)

    async def get_model(self, model: str) -> Model:
        return await self._reply(Model, Call("GET", path_of("models", model)))

    async def list_models(self) -> list[Model]:
        return await self._items(ModelList, lambda page: page.models, "/models")

    async def delete_model(self, model: str) -> None:
        await self.request("DELETE", path_of("models", model))

    async def list_versions(self, model: str) -> list[ModelVersion]:
        path = path_of("models", model, "/versions")
        return await self._items(VersionList, lambda page: page.versions, path)

    async def restore_version(self, model: str, version: int) -> Model:
        """Make an earlier definition the newest version."""
        path = path_of("models", model, f"/versions/{version:d}/restore")
        return await self._reply(Model, Call("POST", path, idempotent=True))

    async def tree(
        self, model: str, *, as_of: When | None = None, wait: float | None = None
    ) -> Tree:
        call = Call("GET", path_of("models", model, "/tree"), fields(as_of=as_of), wait=wait)
        return await self._reply(Tree, call)

    async def signals(self, model: str, **period: Unpack[Period]) -> "pd.DataFrame":
        """The panel: a row per date of the target, and a column per signal."""
        frame = await self._frame(PanelRow, path_of("models", model, "/signals"), fields(**period))
        return frame.set_index("date")

    async def diagnostics(
        self,
        model: str,
        *,
        horizon: int | None = None,
        as_of: When | None = None,
        bins: int | None = None,
    ) -> Diagnostics:
        path = path_of("models", model, "/diagnostics")
        query = fields(horizon=horizon, as_of=as_of, bins=bins)
        return await self._reply(Diagnostics, Call("GET", path, query))
