"""A target and its signals, lined up by row: all that a walk reads."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from treecast.core.arrays import Bools, Dates, Floats
from treecast.terms import Frequency


@dataclass(frozen=True)
class Panel:
    """`n` rows of a target, and `k` signals as they stood at the end of each row's day."""

    dates: Dates  # (n,)
    returns: Floats  # (n,) simple returns, as decimals
    names: tuple[str, ...]  # (k,)
    values: Floats  # (n, k); NaN where a signal has no value, as before it starts
    stopped: Bools  # (n, k); true where a signal's feed has stopped
    frequency: Frequency = "daily"

    def delayed(self, rows: int) -> Self:
        """With every signal's cells `rows` later."""
        if not rows:
            return self
        values, stopped = np.roll(self.values, rows, axis=0), np.roll(self.stopped, rows, axis=0)
        values[:rows], stopped[:rows] = np.nan, False
        return replace(self, values=values, stopped=stopped)
