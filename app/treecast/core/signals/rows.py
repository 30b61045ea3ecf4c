"""The rows of a panel, and the first of them that may know of something."""

import numpy as np

from treecast.core.arrays import Dates, Instants, Ints
from treecast.terms import Frequency

_SECOND = 1_000_000
_DAY = 86_400 * _SECOND


def days_of(instants: Instants) -> Ints:
    """The first day by whose end, 23:59:59 UTC, each instant has come. Days count from 1970."""
    return (instants.view(np.int64) + (_SECOND - 1)) // _DAY


class Rows:
    """Each row knows what was available at the end of its day, and nothing after `as_of`."""

    def __init__(self, dates: Dates, frequency: Frequency, as_of: np.datetime64) -> None:
        self.dates = dates
        self.days: Ints = dates.view(np.int64)
        self.frequency = frequency
        self.as_of = as_of
        self.count = len(dates)
        self._first_day = int(self.days[0]) if self.count else 0
        self._rows_before = np.bincount(self.days - self._first_day + 1, minlength=1).cumsum()

    def first_from(self, days: Ints) -> Ints:
        """The first row on or after each day; `count` if there is none."""
        return self._rows_before.take(days - self._first_day, mode="clip")

    def first_knowing(self, instants: Instants) -> Ints:
        """The first row that knows of each instant; `count` if none does."""
        return np.where(instants <= self.as_of, self.first_from(days_of(instants)), self.count)
