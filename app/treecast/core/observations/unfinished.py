"""Prices and returns that cannot be known yet: those of the future, and of half a period."""

import numpy as np

from treecast.core.arrays import Bools, Dates, ends_of_runs
from treecast.core.observations.definition import Definition
from treecast.core.observations.rows import Rows
from treecast.core.periods import DAY, MONTHS, period_end, period_start
from treecast.terms import Frequency

# A period's last trading day is one of its last four.
LAST_DAYS = 3 * DAY
PATTERN_PERIODS = 24


def refuse_future(
    series: Definition, rows: Rows, today: np.datetime64, spelt_as: Frequency | None
) -> None:
    """A day ahead is allowed, as Tokyo's day starts before that of UTC."""
    timed = ~np.isnat(rows.available_at)
    dates = rows.dates
    if spelt_as and spelt_as in MONTHS:
        dates = period_start(dates, spelt_as)
    elif series.frequency in MONTHS:
        # An export dates a close by its period's end, which may be days after it was known.
        exported = timed & (dates == period_end(dates, series.frequency))
        dates = np.where(exported, dates - LAST_DAYS, dates)
    known_on = np.fmin(rows.available_at.astype("datetime64[D]"), today) if timed.any() else today
    ahead = (dates > known_on + DAY) & ~np.isnan(rows.values)
    if ahead.any():
        first = ahead.argmax()
        reason = "today" if dates[first] > today + DAY else "its `available_at`"
        rows.refuse(
            ahead,
            f"Row {rows.lines[first]}: '{series.id}' is a {series.kind}, and {rows.dates[first]} "
            f"is more than a day after {reason}. Check the date, or leave the row out.",
        )


def in_unfinished_period(
    dates: Dates, frequency: Frequency, today: np.datetime64, spelt_as: Frequency | None
) -> Bools:
    """The dates of a last month, quarter or year that the file holds only a part of."""
    if frequency not in MONTHS or not len(dates):
        return np.zeros(len(dates), dtype=bool)
    ordered = np.sort(dates)
    ends = period_end(ordered, frequency)
    closing = ends_of_runs(ends)
    closes, ends = ordered[closing][-PATTERN_PERIODS:], ends[closing][-PATTERN_PERIODS:]
    early = closes < ends - LAST_DAYS
    if ends[-1] >= today:
        unfinished = early[-1] or spelt_as in MONTHS
    else:
        unfinished = early[-1] and len(closes) > 1 and not _fits_pattern(closes[early], frequency)
    in_last: Bools = period_end(dates, frequency) == ends[-1]
    return in_last & unfinished


def _fits_pattern(closes: Dates, frequency: Frequency) -> bool:
    """Whether the last date has the place in its period that an earlier one has in its own."""
    months = closes.astype("datetime64[M]")
    firsts = months.astype("datetime64[D]")
    place = months.astype(np.int64) % MONTHS[frequency]
    fits = (closes - firsts)[:-1] == (closes - firsts)[-1]
    if np.is_busday(closes).all():
        # The first trading day moves with the weekend, and by a day more with a holiday.
        business_days = np.busday_count(firsts, closes)
        fits |= np.abs(business_days[:-1] - business_days[-1]) <= 1
    return bool((fits & (place[:-1] == place[-1])).any())
