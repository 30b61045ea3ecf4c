"""Compilation of the recursions that NumPy cannot vectorise."""

import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, and cache on disk. A sum may be reordered, so that it vectorises."""
    return cast(_Function, _compiled(function))


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    # Numba renews a cached kernel when its own file changes, but not when one that it calls does.
    # It files the cache by name, so the name carries a checksum of the kernel's whole folder.
    function.__qualname__ += f"_{_checksum(Path(function.__code__.co_filename).parent):08x}"
    return njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz"})(function)


@cache
def _checksum(folder: Path) -> int:
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))
