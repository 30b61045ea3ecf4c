"""Compilation of the recursions that NumPy cannot vectorise."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(function: _Function) -> _Function:
    """Compile on first use, and cache on disk. A sum may be reordered, so that it vectorises."""
    return cast(_Function, _compiled(function))


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    return njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz"})(function)
