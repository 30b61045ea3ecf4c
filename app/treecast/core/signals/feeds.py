"""When a series' feed counts as stopped."""

import numpy as np

from treecast.core.arrays import Bools, Ints
from treecast.core.periods import MONTHS, period_end
from treecast.core.signals.arrivals import Arrivals
from treecast.core.signals.rows import Rows
from treecast.terms import Frequency


def patience(frequency: Frequency) -> int:
    """How many values in a row may fail to come before a signal is left out."""
    return 10 if frequency == "daily" else 3


def stopped_rows(arrivals: Arrivals, rows: Rows) -> Bools:
    """The rows by which `patience` values were due after the newest one, and none had come."""
    if not len(arrivals.days):
        return np.zeros(rows.count, dtype=bool)
    frequency = arrivals.history.frequency
    days = period_end(arrivals.days.view("datetime64[D]"), frequency).view(np.int64)
    # A feed that is slower than its declared lag is still alive.
    lag = np.maximum(arrivals.first_known_on - days, arrivals.history.publication_lag_days)
    if frequency == rows.frequency == "daily":
        stops_at = rows.first_from(days + lag + 1) + (patience(frequency) - 1)
    else:
        stops_at = rows.first_from(_periods_later(days, frequency, patience(frequency)) + lag)
    return (arrivals.newest >= 0) & (stops_at[arrivals.newest] <= np.arange(rows.count))


def _periods_later(days: Ints, frequency: Frequency, periods: int) -> Ints:
    dates = days.view("datetime64[D]")
    if frequency == "daily":
        later = np.busday_offset(dates, periods, roll="backward")
    elif frequency == "weekly":
        later = dates + 7 * periods
    else:
        months = dates.astype("datetime64[M]") + periods * MONTHS[frequency]
        later = (months + 1).astype("datetime64[D]") - 1
    return later.astype(np.int64)
