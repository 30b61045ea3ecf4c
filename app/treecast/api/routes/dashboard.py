"""The dashboard's page and files. They hold no data, so they need no key."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from string import Template

from fastapi import APIRouter, Request, Response

from treecast.api.runtime import runtime_of
from treecast.errors import NotFound

FOLDER = Path(__file__).parents[2] / "dashboard"
MEDIA_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'"
)
FOREVER = "public, max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)


@dataclass(frozen=True)
class Release:
    """The files by path. Their addresses hold `digest`, so a browser may keep them for good."""

    digest: str
    files: dict[str, bytes]


@router.api_route("/", methods=["GET", "HEAD"])
async def get_page(request: Request) -> Response:
    return _answer(request, _page(runtime_of(request).keyless), "text/html", "no-cache")


@router.api_route("/dashboard/{digest}/{path:path}", methods=["GET", "HEAD"])
async def get_file(request: Request, digest: str, path: str) -> Response:
    release = _release()
    if path not in release.files:
        raise NotFound("The dashboard has no such file. Its page is at /.")
    # During an upgrade, another server's page may ask: what it gets must not be kept.
    caching = FOREVER if digest == release.digest else "no-store"
    return _answer(request, release.files[path], MEDIA_TYPES[Path(path).suffix], caching)


@cache
def _release() -> Release:
    files = {
        file.relative_to(FOLDER).as_posix(): file.read_bytes()
        for file in sorted(FOLDER.rglob("*"))
        if file.suffix in MEDIA_TYPES
    }
    return Release(hashlib.blake2b(b"".join(files.values()), digest_size=6).hexdigest(), files)


@cache
def _page(keyless: bool) -> bytes:
    release = _release()
    base = f"dashboard/{release.digest}"
    # Named up front, the modules load side by side and not one import after another.
    preloads = "\n".join(
        f'<link rel="modulepreload" href="{base}/{path}">'
        for path in release.files
        if path.endswith(".js")
    )
    template = Template((FOLDER / "index.html").read_text(encoding="utf-8"))
    access = "open" if keyless else "key"
    return template.substitute(base=base, preloads=preloads, access=access).encode()


_compressed = cache(gzip.compress)


def _answer(request: Request, content: bytes, media_type: str, caching: str) -> Response:
    headers = {
        "Cache-Control": caching,
        "Content-Security-Policy": POLICY,
        "Referrer-Policy": "same-origin",
        "Vary": "Accept-Encoding",
    }
    if "gzip" in request.headers.get("accept-encoding", ""):
        content, headers["Content-Encoding"] = _compressed(content), "gzip"
    return Response(content, headers=headers, media_type=media_type)
