"""`GET /forecast` without routing or parsing, for a query that the route has checked before."""

from contextlib import suppress
from types import SimpleNamespace

from starlette.types import ASGIApp, Receive, Scope, Send

from treecast.api.forecasts.answers import latest_answer
from treecast.api.requests.access import authorise
from treecast.api.runtime import Runtime
from treecast.contract.forecasts import ForecastQuery
from treecast.errors import TreecastError

KEPT_QUERIES = 50_000
LONGEST_KEPT = 300

_ROUTE = SimpleNamespace(path="/forecast")


def remember(scope: Scope, query: ForecastQuery) -> None:
    """The route's word that this query asks for the latest forecast, and for nothing else."""
    scope["checked_query"] = query


class ForecastShortcut:
    """Anything but a plain success goes on to the route, which alone refuses."""

    def __init__(self, app: ASGIApp, runtime: Runtime) -> None:
        self._app = app
        self._runtime = runtime
        self._queries: dict[bytes, ForecastQuery] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("path") != _ROUTE.path or scope.get("method") != "GET":
            await self._app(scope, receive, send)
            return
        app, text = self._app, scope["query_string"]
        if query := self._queries.get(text):
            mirror = self._runtime.mirror
            with suppress(TreecastError):
                authorise(self._runtime, scope, "read")
                app = latest_answer(mirror, mirror.known(query.model), query)
                scope["route"] = _ROUTE
        await app(scope, receive, send)
        if "checked_query" in scope and len(text) <= LONGEST_KEPT:
            if len(self._queries) >= KEPT_QUERIES:
                self._queries.clear()
            self._queries[text] = scope["checked_query"]
