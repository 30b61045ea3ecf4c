"""Sending a call: the key, time-outs, and which failures are tried again."""

import os
import random
import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import httpx

from treecast.client.calls import Body, Call
from treecast.client.errors import OutcomeUnknown, Unreachable, error_of, origin
from treecast.client.wires import AsyncWire, BlockingWire
from treecast.contract.base import LONGEST_WAIT
from treecast.errors import InvalidInput, TooManyRequests, TreecastError, Unavailable

DEFAULT_URL = "http://127.0.0.1:8000"
DEFAULT_TIMEOUT = 120.0
DEFAULT_RETRIES = 3

CONNECT_SECONDS = 5
LONGEST_PAUSE = 60
FIRST_BACKOFF, LONGEST_BACKOFF = 0.25, 8

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout, httpx.ProxyError)


class Session:
    def __init__(
        self,
        wire: type[AsyncWire | BlockingWire],
        url: str | None,
        key: str | None,
        timeout: float,
        retries: int,
        options: dict[str, Any],
    ) -> None:
        self.url = _checked_url(url or os.environ.get("TREECAST_URL") or DEFAULT_URL)
        self._timeout, self._retries = timeout, retries
        self._authorization = _authorization(key)
        if self.url.scheme == "http":
            # One that trusts nobody: loading the certificates would be most of a short run.
            options = {"verify": ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), **options}
        self.wire = wire(base_url=self.url, **options)

    async def send(self, call: Call) -> httpx.Response:
        """A successful response. A `wait` may be longer than one request can be held."""
        deadline = time.monotonic() + (call.wait or 0)
        failures, left = 0, call.wait
        while True:
            if left is not None:
                call = replace(call, hold=min(left, LONGEST_WAIT))
            started = time.monotonic()
            try:
                return await self.attempt(call)
            except TreecastError as error:
                # A wait that ran its course is no failure of the server's.
                failures += left is None or time.monotonic() - started < (call.hold or 0)
                pause = pause_after(error, failures)
                if left is not None:
                    left = deadline - time.monotonic() - pause
                spent = failures > self._retries or (left is not None and left <= 0)
                if spent or pause > LONGEST_PAUSE or not _may_retry(call, error):
                    raise
            await self.wire.sleep(pause)

    async def attempt(self, call: Call, stream_timeout: float | None = None) -> httpx.Response:
        """One try. With `stream_timeout`, a successful response is left open and unread."""
        seconds = stream_timeout or self._timeout + max(call.hold or 0, 0)
        request = self.wire.http.build_request(
            call.method,
            call.path,
            params=call.query if call.hold is None else {**call.query, "wait": call.hold},
            headers={**self._authorization, **call.headers},
            timeout=httpx.Timeout(seconds, connect=min(seconds, CONNECT_SECONDS)),
        )
        if call.body is not None:
            request.headers["Content-Type"] = call.content_type
            request.headers["Content-Length"] = str(len(call.body))
            request.stream = Body(call.body, call.progress)
        with self.reporting_silence(call):
            response = await self.wire.send(request, stream=stream_timeout is not None)
            if response.is_success:
                return response
            await self.wire.read(response)
        error = error_of(response)
        if isinstance(error, Unreachable) and not call.repeatable:
            raise _outcome_unknown(call, error.detail)
        raise error

    @contextmanager
    def reporting_silence(self, call: Call) -> Iterator[None]:
        try:
            yield
        except httpx.RequestError as cause:
            detail = f"No answer from {origin(self.url)} ({str(cause) or type(cause).__name__})."
            if isinstance(cause, _NEVER_SENT):
                raise Unreachable(f"{detail} Is treecast serving at TREECAST_URL?") from cause
            error = Unreachable(detail) if call.repeatable else _outcome_unknown(call, detail)
            raise error from cause


def pause_after(error: TreecastError, failures: int) -> float:
    if error.retry_after is not None:
        return error.retry_after
    backoff = min(FIRST_BACKOFF * 2.0 ** min(failures - 1, 10), LONGEST_BACKOFF)
    return backoff * random.uniform(0.5, 1)


def _may_retry(call: Call, error: TreecastError) -> bool:
    if isinstance(error, TooManyRequests) or isinstance(error.__cause__, _NEVER_SENT):
        return True
    if isinstance(error.__cause__, httpx.TimeoutException):
        return False  # The caller's time is spent, and the server may still be at work.
    # Even treecast's own 503 may follow a commit, if the database fell silent just then.
    return isinstance(error, Unavailable) and call.repeatable


def _outcome_unknown(call: Call, detail: str) -> OutcomeUnknown:
    return OutcomeUnknown(f"{detail} {call.method} {call.path} may have taken effect.")


def _checked_url(url: str) -> httpx.URL:
    refusal = InvalidInput(f"TREECAST_URL must be an address such as {DEFAULT_URL}.")
    try:
        parsed = httpx.URL(url.strip())
    except httpx.InvalidURL:
        raise refusal from None
    if parsed.scheme not in ("http", "https") or not parsed.host or parsed.query:
        raise refusal
    return parsed


def _authorization(key: str | None) -> dict[str, str]:
    key = (os.environ.get("TREECAST_API_KEY", "") if key is None else key).strip()
    if not (key.isascii() and key.isprintable()):
        # Left to httpx, the error would quote the key.
        raise InvalidInput("TREECAST_API_KEY holds a character that no key has.")
    return {"Authorization": f"Bearer {key}"} if key else {}
