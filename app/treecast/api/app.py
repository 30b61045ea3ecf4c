"""The application: the routes, and the layers around them."""

from functools import partial
from importlib import import_module
from importlib.metadata import version
from pkgutil import iter_modules

from fastapi_offline import FastAPIOffline
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from treecast.api import routes
from treecast.api.forecasts.shortcut import ForecastShortcut
from treecast.api.openapi import describe
from treecast.api.problems import answer_errors, refusal
from treecast.api.requests.access import require_local
from treecast.api.runtime import Runtime
from treecast.api.telemetry.logs import configure_logging
from treecast.api.telemetry.observing import Observing
from treecast.errors import Forbidden
from treecast.settings import Settings, load_settings
from treecast.worker.exits import exit_with_parent

DESCRIPTION = """\
Signals go in, a worker arranges them in a similarity tree, and `GET /forecast` gives the mixture
estimate with an interval per level. Returns are decimals: 0.01 is 1%.
The examples run on the data of `treecast demo`."""


def create_app(settings: Settings, keyless: bool = False) -> ASGIApp:
    runtime = Runtime(settings, keyless)
    api = FastAPIOffline(
        title="treecast",
        version=version("treecast"),
        description=DESCRIPTION,
        redoc_url=None,
        swagger_ui_parameters={"syntaxHighlight": False},  # It freezes the tab on a long table.
        lifespan=lambda _: runtime.running(),
        generate_unique_id_function=lambda route: route.name,
    )
    api.state.runtime = runtime
    api.openapi = partial(describe, api)  # type: ignore[method-assign]
    answer_errors(api)
    for module in iter_modules(routes.__path__):
        api.include_router(import_module(f"{routes.__name__}.{module.name}").router)

    app: ASGIApp = ForecastShortcut(api, runtime)
    if keyless:
        app = partial(_local_only, app)
    elif settings.cors_origins:
        app = CORSMiddleware(
            app,
            allow_origins=settings.cors_origins,
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["ETag", "Retry-After", "X-Request-ID"],
        )
    return Observing(app)


def app_from_environment() -> ASGIApp:
    """What each of uvicorn's processes calls."""
    configure_logging()
    exit_with_parent()  # An orphan would keep the port from the server's next start.
    return create_app(load_settings())


async def _local_only(app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    if scope["type"] == "http":
        try:
            require_local(scope)
        except Forbidden as error:
            app = refusal(error)
    await app(scope, receive, send)
