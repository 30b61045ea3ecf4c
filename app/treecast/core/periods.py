"""The calendar: when a period ends, when its value is due, and which frequency dates have."""

import numpy as np

from treecast.core.arrays import Dates, Instants
from treecast.terms import Frequency, Kind

DAY = np.timedelta64(1, "D")
MONTHS: dict[Frequency, int] = {"monthly": 1, "quarterly": 3, "annual": 12}
GRACE_BUSINESS_DAYS = 3

LAST_SECOND = np.timedelta64(86_399, "s")
_INDICATOR_LAGS: dict[Frequency, int] = {
    "daily": 0,
    "weekly": 7,
    "monthly": 45,
    "quarterly": 90,
    "annual": 180,
}
# The days between neighbouring dates, allowing for weekends and holidays. Fastest first.
_GAPS: dict[Frequency, range] = {
    "daily": range(1, 5),
    "weekly": range(6, 9),
    "monthly": range(25, 37),
    "quarterly": range(84, 99),
    "annual": range(355, 376),
}


def default_lag(kind: Kind, frequency: Frequency) -> int:
    return _INDICATOR_LAGS[frequency] if kind == "indicator" else 0


def is_slower(frequency: Frequency, than: Frequency) -> bool:
    return _GAPS[frequency].start > _GAPS[than].start


def end_of_day(dates: Dates) -> Instants:
    ends: Instants = dates.astype("datetime64[us]") + LAST_SECOND
    return ends


def period_start(dates: Dates, frequency: Frequency) -> Dates:
    """The first day of each date's month, quarter or year. Days and weeks stay as dated."""
    if frequency not in MONTHS:
        return dates
    return _first_month(dates, frequency).astype("datetime64[D]")


def period_end(dates: Dates, frequency: Frequency) -> Dates:
    """The last day of each date's period.

    A weekly date from Sunday to Thursday may be the week's first day, so it counts as the Friday
    that follows. A Friday or a Saturday stays as it is.
    """
    if frequency == "daily":
        return dates
    if frequency == "weekly":
        to_friday = (1 - dates.astype(np.int64)) % 7  # Day 0 was a Thursday.
        return dates + np.where(to_friday == 6, 0, to_friday) * DAY
    following = _first_month(dates, frequency) + np.timedelta64(MONTHS[frequency], "M")
    ends: Dates = following.astype("datetime64[D]") - DAY
    return ends


def scheduled_release(dates: Dates, frequency: Frequency, lag_days: int) -> Instants:
    return end_of_day(period_end(dates, frequency) + lag_days * DAY)


def overdue_at(last: Dates, frequency: Frequency, lag_days: int) -> Instants:
    """When a feed whose newest value is dated `last` becomes late."""
    if frequency == "daily":
        following = np.busday_offset(last, 1, roll="backward")
    else:
        step = 7 if frequency == "weekly" else 1
        following = period_end(period_end(last, frequency) + step * DAY, frequency)
    due = following + lag_days * DAY
    return end_of_day(np.busday_offset(due, GRACE_BUSINESS_DAYS, roll="backward"))


def infer_frequency(dates: Dates) -> Frequency | None:
    """By the usual gap between the dates, given in any order. None if that cannot settle it."""
    ordered = np.sort(dates.astype(np.int64))
    gaps = ordered[1:] - ordered[:-1]
    gaps = np.sort(gaps[gaps > 0])
    if not len(gaps):
        return None
    usual = int(gaps[(len(gaps) - 1) // 2])
    for frequency, expected in _GAPS.items():
        if usual in expected:
            # A download may end on a part of a period. More short gaps mean mixed frequencies.
            short = np.searchsorted(gaps, expected.start / 2)
            return frequency if short <= 1 + len(gaps) // 100 else None
    return None


def _first_month(dates: Dates, frequency: Frequency) -> Dates:
    months = dates.astype("datetime64[M]").astype(np.int64)
    return (months - months % MONTHS[frequency]).astype("datetime64[M]")
