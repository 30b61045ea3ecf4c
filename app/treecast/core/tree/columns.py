"""A panel's signals as a walk reads them."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.signals.panel import Panel
from treecast.core.tree.snapshot import Excluded
from treecast.errors import InvalidInput

# In units of a signal's first move. Fourth powers of it are still finite.
_LARGEST_VALUE = 1e60


@dataclass(frozen=True)
class Columns:
    """Sorted by name, so that the panel's order cannot matter and ties break by name."""

    names: tuple[str, ...]
    in_panel: Ints  # (k,) each one's column in the panel
    values: Floats  # (n, k) from its first value, in units of its first move; NaN if missing
    counts: Ints  # (n, k) values so far
    means: Floats  # (n, k) of the values so far
    usable: Bools  # (n, k) whether it takes part in that row's step
    latest: Floats  # (k,) the last row, in the signals' own units
    excluded: list[Excluded]  # from the last row's step

    @classmethod
    def of(cls, panel: Panel, window: int, scenario: Mapping[str, float] | None = None) -> Self:
        in_panel = np.array(sorted(range(len(panel.names)), key=panel.names.__getitem__), np.int64)
        names = tuple(panel.names[column] for column in in_panel)
        stopped = panel.stopped.take(in_panel, axis=1)
        cells = np.asarray(panel.values.take(in_panel, axis=1), np.float64)
        cells[stopped | np.isinf(cells)] = np.nan
        for name, value in (scenario or {}).items():
            if name not in names:
                raise InvalidInput.of("signals", f"the model has no signal '{name}'")
            cells[-1, names.index(name)] = value

        present = ~np.isnan(cells)
        values, first_move = _rescaled(cells, present)
        counts = np.cumsum(present, axis=0)
        rows = np.arange(len(cells))[:, None]
        usable = present & (counts >= window) & (rows >= np.maximum(first_move, window))
        means = np.cumsum(np.where(present, values, 0), axis=0) / np.maximum(counts, 1)

        def reason(column: int) -> str:
            if not present[-1, column]:
                return "its feed has stopped" if stopped[-1, column] else "it has no value"
            if counts[-1, column] < window or len(cells) <= window:
                needed = max(window, counts[-1, column] + window + 1 - len(cells))
                return f"it has {counts[-1, column]} rows, and joins with {needed}"
            return "it is constant"

        excluded = [Excluded(names[at], reason(int(at))) for at in np.flatnonzero(~usable[-1])]
        return cls(names, in_panel, values, counts, means, usable, cells[-1].copy(), excluded)


def _rescaled(cells: Floats, present: Bools) -> tuple[Floats, Ints]:
    """Take out each signal's origin and unit, for precision, and give the row of its first move.

    The unit is a power of two, so no digit is lost.
    """
    columns = np.arange(cells.shape[1])
    values = cells / 2  # a difference of halves cannot overflow
    values -= values[present.argmax(axis=0), columns]
    moved = present & (values != 0)
    first_move = moved.argmax(axis=0)
    _, exponents = np.frexp(values[first_move, columns])
    with np.errstate(over="ignore"):
        values *= np.ldexp(1.0, np.clip(-exponents, -1000, 1000))
    np.clip(values, -_LARGEST_VALUE, _LARGEST_VALUE, out=values)
    return values, np.where(moved.any(axis=0), first_move, len(cells))
