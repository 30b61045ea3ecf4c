"""When a technique is fitted, on which rows, and under which key the result is kept."""

from collections.abc import Iterator
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.signals.techniques.technique import Technique
from treecast.terms import Frequency

# Raise it when a change to a technique makes the fits that are kept wrong.
RECIPE = 1

FIRST_FIT_ROWS: dict[Frequency, int] = {
    "daily": 250,
    "weekly": 104,
    "monthly": 36,
    "quarterly": 24,
    "annual": 20,
}
# Fits lie at least this share of the rows so far apart, which bounds their number.
_LEAST_SPACING = 0.01


@dataclass(frozen=True)
class Stretch:
    """One fit learns from the rows `oldest` to `start`, and serves from `start` up to `stop`."""

    oldest: int
    start: int
    stop: int
    fit_key: str
    forecasts_key: str | None  # None while later rows may still join it


@dataclass(frozen=True)
class Schedule:
    """Rows count from the first with an input's value, so later rows never move a fit."""

    frequency: Frequency
    window: int
    refit_every: int | None = None  # None is a year's rows

    @property
    def first_fit_rows(self) -> int:
        return FIRST_FIT_ROWS[self.frequency]

    @property
    def least_values(self) -> int:
        """How many values of an input a fit needs in order to use it."""
        return min(self.first_fit_rows, self.window) // 2

    def stretches(self, technique: Technique, returns: Floats, inputs: Floats) -> Iterator[Stretch]:
        usable = np.flatnonzero(has_input(inputs))
        if not len(usable):
            return
        first = int(usable[0])
        rows = np.column_stack([returns, inputs])
        every = self.refit_every or CADENCES[self.frequency].rows_per_year
        # One running hash of all earlier rows costs less than one hash per window.
        seen = sha256(repr((RECIPE, self, technique, inputs.shape[1])).encode())
        start = first + self.first_fit_rows - 1
        seen.update(rows[first:start].tobytes())
        while start < len(rows):
            stop = start + max(every, int(_LEAST_SPACING * (start - first)))
            seen.update(rows[start].tobytes())
            fit_key = f"fit-{seen.hexdigest()}"
            seen.update(rows[start + 1 : stop].tobytes())
            forecasts_key = f"forecasts-{seen.hexdigest()}" if stop <= len(rows) else None
            oldest = max(first, start + 1 - self.window)
            yield Stretch(oldest, start, min(stop, len(rows)), fit_key, forecasts_key)
            start = stop


def has_input(inputs: Floats) -> Bools:
    """The rows that can be forecast: those with a value of some input, if any is asked for."""
    found: Bools = np.isfinite(inputs).any(axis=1) | (inputs.shape[1] == 0)
    return found
