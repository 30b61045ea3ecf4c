"""Who may call: keys and their scopes, and the stricter rules of a server without keys."""

from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.types import Scope as Connection

from treecast.api.runtime import Runtime
from treecast.errors import Forbidden, Unauthorized, Unavailable
from treecast.services.keys import digest
from treecast.terms import Scope

_RANKS: dict[Scope, int] = {"read": 0, "write": 1, "admin": 2}
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def header(connection: Connection, name: bytes) -> bytes:
    for key, value in connection["headers"]:
        if key == name:
            return bytes(value)
    return b""


def authorise(runtime: Runtime, connection: Connection, needed: Scope) -> None:
    """From memory alone. Leaves the key's digest in `connection["key"]`."""
    if runtime.keyless:
        connection["key"] = ""
        return
    scheme, _, secret = header(connection, b"authorization").partition(b" ")
    if scheme.lower() != b"bearer" or not secret.strip():
        raise Unauthorized("Send an API key, as `Authorization: Bearer KEY`.")
    connection["key"] = key = digest(secret.strip())
    scope = "admin" if key == runtime.admin_digest else runtime.mirror.scopes.get(key)
    if scope is None:
        raise Unauthorized("This API key is unknown or has been revoked.")
    if _RANKS[scope] < _RANKS[needed]:
        raise Forbidden(f"This needs a key of scope `{needed}`, and this key has `{scope}`.")


async def authorise_exactly(runtime: Runtime, connection: Connection, needed: Scope) -> None:
    """Also takes a key that another process made a moment ago."""
    try:
        authorise(runtime, connection, needed)
    except Unauthorized:
        if "key" not in connection:
            raise
        with suppress(Unavailable):
            await runtime.mirror.unless_lost(runtime.mirror.sync_keys())
        authorise(runtime, connection, needed)


def require_local(connection: Connection) -> None:
    """Without keys, a web page must not reach the server through the user's browser."""
    headers = Headers(scope=connection)
    host = headers.get("host", "")
    try:
        local = urlsplit(f"//{host}").hostname in _LOOPBACK and "@" not in host
    except ValueError:
        local = False
    if not local:
        raise Forbidden("The demo has no key, so it answers only to localhost or 127.0.0.1.")
    writes = connection["method"] not in ("GET", "HEAD")
    if writes and headers.get("origin", f"http://{host}") != f"http://{host}":
        raise Forbidden("The demo has no key, so it takes no write from another origin.")
