"""Logs as one JSON object a line, on standard error."""

import asyncio
import logging
import sys
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

FLUSH_SECONDS = 0.05

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def configure_logging(level: int = logging.INFO) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_JsonFormatter())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    for name in ("treecast", "uvicorn.error"):
        logging.getLogger(name).setLevel(level)


class AccessLog:
    """Lines are written in batches: `logging` would cost as much as the request itself."""

    def __init__(self) -> None:
        self._enabled = logging.getLogger(__name__).isEnabledFor(logging.INFO)
        self._lines: list[bytes] = []

    def write(self, fields: dict[str, Any]) -> None:
        if self._enabled:
            if not self._lines:
                asyncio.get_running_loop().call_later(FLUSH_SECONDS, self.flush)
            self._lines.append(_line("info", "request", fields))

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        if lines:
            print(b"\n".join(lines).decode(), file=sys.stderr, flush=True)


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = {"logger": record.name, **getattr(record, "fields", {})}
        if current := request_id.get():
            fields["request_id"] = current
        if record.exc_info:
            fields["exception"] = self.formatException(record.exc_info)
        return _line(record.levelname.lower(), record.getMessage(), fields).decode()


def _line(level: str, message: str, fields: dict[str, Any]) -> bytes:
    entry = {"time": datetime.now(UTC), "level": level, "message": message, **fields}
    return orjson.dumps(entry, option=orjson.OPT_UTC_Z)
