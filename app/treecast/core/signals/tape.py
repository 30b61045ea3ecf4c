"""Stretches of several vintages of a series, end to end, so that a step runs on all at once."""

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.periods import MONTHS
from treecast.core.signals.arrivals import Arrivals
from treecast.core.signals.feeds import patience
from treecast.terms import Frequency


def week_ends(days: Ints) -> Ints:
    """The Saturday that closes each day's week. Day 0 was a Thursday."""
    return days + (2 - days) % 7


class Tape:
    """Stretch `i` holds the `sizes[i]` slots from `starts[i]` on, as they stood in `vintages[i]`.

    Each *place* is one period, so a missing month is a NaN. A daily series has no such gaps:
    its periods are the days on which it has a value.
    """

    def __init__(
        self, arrivals: Arrivals, vintages: Ints, starts: Ints, sizes: Ints, reach: int
    ) -> None:
        self._frequency = arrivals.history.frequency
        self._offsets = sizes.cumsum() - sizes - starts
        stretch = np.repeat(np.arange(len(sizes)), sizes)
        slots = np.arange(len(stretch)) - self._offsets[stretch]
        values = arrivals.values(slots, vintages[stretch])
        present = ~np.isnan(values)
        self._latest_entry = present.cumsum() - 1

        # The entries that hold a value.
        self._stretch = stretch[present]
        self.days = arrivals.days[slots[present]]
        self.vintages = vintages[self._stretch]
        opens = np.diff(self._stretch, prepend=-1) != 0
        strides = np.where(opens, 1, _periods_since_last(self.days, self._frequency))
        # No step sees across a gap wider than its reach, so such a gap need not be laid out.
        self.places: Ints = np.clip(strides, 1, reach + 1).cumsum() - 1

        self.length = int(self.places[-1]) + 1 if len(self.places) else 0
        self.values = self.spread(values[present])
        stretch_start = np.zeros(self.length, dtype=np.int64)
        stretch_start[self.places[opens]] = self.places[opens]
        self._depth = np.arange(self.length) - np.maximum.accumulate(stretch_start)

    def spread(self, per_entry: Floats) -> Floats:
        values = np.full(self.length, np.nan)
        values[self.places] = per_entry
        return values

    def earlier(self, values: Floats, periods: int) -> Floats:
        """Each place's value of `periods` before, in the same vintage."""
        return np.where(self._depth >= periods, np.roll(values, periods), np.nan)

    def newest(self, values: Floats, stretches: Ints, slots: Ints) -> Floats:
        """The last of `values` up to each slot, if it is among the last `patience` periods."""
        if not self.length:
            return np.full(len(slots), np.nan)
        entries = self._latest_entry.take(self._offsets[stretches] + slots, mode="clip")
        places = self.places[entries]
        last_defined = np.where(np.isnan(values), -1, np.arange(self.length))
        sources = np.maximum.accumulate(last_defined)[places]
        found = (slots >= 0) & (entries >= 0) & (self._stretch[entries] == stretches)
        found &= places - sources <= np.minimum(self._depth[places], patience(self._frequency) - 1)
        return np.where(found, values[sources], np.nan)


def _periods_since_last(days: Ints, frequency: Frequency) -> Ints | int:
    if frequency == "daily":
        return 1
    if frequency == "weekly":
        periods = week_ends(days) // 7
    else:
        months = days.view("datetime64[D]").astype("datetime64[M]").astype(np.int64)
        periods = months // MONTHS[frequency]
    return np.diff(periods, prepend=0)
