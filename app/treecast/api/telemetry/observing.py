"""The outermost layer: each request gets an id, a line in the log and a place in the metrics."""

import logging
import random
import re
import time
from functools import cache

from prometheus_client import Histogram
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from treecast.api.requests.access import header
from treecast.api.telemetry.logs import AccessLog, request_id

LATENCY = Histogram(
    "treecast_request_seconds",
    "Time from a request's start to its answer's end",
    ["method", "route", "status"],
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60),
)

_METHODS = frozenset(["GET", "HEAD", "POST", "PUT", "DELETE", "OPTIONS"])
_CALLERS_ID = re.compile(rb"[\w.\-]{1,64}")
_latency_of = cache(LATENCY.labels)

log = logging.getLogger(__name__)


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._log = AccessLog()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            self._log.flush()
            return
        started = time.perf_counter()
        given = header(scope, b"x-request-id")
        own = given if _CALLERS_ID.fullmatch(given) else b"%016x" % random.getrandbits(64)
        request_id.set(own.decode())
        status = 500

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [
                    *message["headers"],
                    (b"x-request-id", own),
                    (b"x-content-type-options", b"nosniff"),
                ]
            await send(message)

        try:
            await self._app(scope, receive, send_with_id)
        except Exception:
            log.exception("A request failed")
        seconds = time.perf_counter() - started
        # Labels come from a closed set, or callers could make the metrics grow without bound.
        method = scope["method"] if scope["method"] in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "other")
        _latency_of(method, route, status).observe(seconds)
        self._log.write(
            {
                "request_id": own.decode(),
                "method": method,
                # A careless caller puts a key in the query, or in the place of its id.
                "path": route if route.startswith("/keys") else scope["path"],
                "status": status,
                "ms": round(seconds * 1000, 2),
            }
        )
