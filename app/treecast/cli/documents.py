"""Reading a request that a user wrote as JSON or TOML."""

import json
import sys
import tomllib
from pathlib import Path
from typing import Any

from treecast.errors import InvalidInput

SUFFIXES = (".json", ".toml")
STANDARD_INPUT = Path("-")


def read_bytes(path: Path) -> bytes:
    return sys.stdin.buffer.read() if path == STANDARD_INPUT else path.read_bytes()


def read_document(path: Path) -> dict[str, Any]:
    """TOML if its name ends in `.toml`, and otherwise JSON."""
    is_toml = path.suffix.lower() == ".toml"
    try:
        text = read_bytes(path).decode("utf-8-sig")
        document = tomllib.loads(text) if is_toml else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InvalidInput(
            f"{path} is not valid {'TOML' if is_toml else 'JSON'}: {error}"
        ) from None
    if not isinstance(document, dict):
        raise InvalidInput(f"{path} must hold one JSON object.")
    return document
