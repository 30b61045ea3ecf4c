"""Everything that was ever known of one series, and when."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np

from treecast.core import periods
from treecast.core.arrays import Dates, Floats, Instants, Ints, ends_of_runs
from treecast.core.instants import to_instant
from treecast.terms import Frequency, Kind, Unit


@dataclass(frozen=True)
class History:
    """One entry per first value, revision or retraction, sorted by date and then by time.

    Corrections are already applied, and no two entries share a date and an instant.
    """

    id: str
    kind: Kind
    frequency: Frequency
    unit: Unit
    publication_lag_days: int
    dates: Dates
    available_at: Instants
    values: Floats  # as sent; NaN retracts the date's value
    revised: bool = False  # it was loaded with vintages: revisions that state their own time

    def in_force(self, instant: datetime | np.datetime64) -> Ints:
        """The index of the entry that holds each date's value at `instant`."""
        known = np.flatnonzero(self.available_at <= to_instant(instant))
        newest = known[ends_of_runs(self.dates[known])]
        return newest[~np.isnan(self.values[newest])]

    def as_of(self, instant: datetime | np.datetime64) -> tuple[Dates, Floats, Instants]:
        """One value per date as known at `instant`, and since when each was known."""
        entries = self.in_force(instant)
        return self.dates[entries], self.values[entries], self.available_at[entries]

    def overdue_at(self, instant: datetime | np.datetime64) -> np.datetime64:
        """From when the feed, as known at `instant`, is late: at once, if nothing is known."""
        last = self.dates[self.in_force(instant)[-1:]]
        if not len(last):
            return to_instant(instant)
        overdue: np.datetime64 = periods.overdue_at(
            last, self.frequency, self.publication_lag_days
        )[0]
        return overdue
