"""From a log to what was known when. Times are derived here, so a new lag retimes the past."""

import numpy as np

from treecast.core.arrays import Dates, Instants, Ints, ends_of_runs
from treecast.core.observations.definition import Definition
from treecast.core.observations.log import Log, Timing
from treecast.core.periods import DAY, scheduled_release
from treecast.core.signals.history import History

MAX_LATE_RELEASE = 30 * DAY
END_OF_TIME = np.datetime64("9999-12-31T23:59:59.999999")


def build_history(series: Definition, log: Log) -> History:
    return trace_history(series, log)[0]


def trace_history(series: Definition, log: Log) -> tuple[History, Ints]:
    """The history, and the position in the log that each of its entries came from."""
    dates, values, timing = log["date"].copy(), log["value"].copy(), log["timing"].copy()
    times = availability(series, log)
    positions = np.arange(len(log))
    revised = False
    days = dates.view(np.int64)
    if not (days[1:] > days[:-1]).all():
        correcting = timing == Timing.CORRECTION
        newest_first = positions[correcting][::-1]
        mistaken, newest = np.unique(log["corrects"][newest_first], return_index=True)
        values[mistaken] = values[newest_first[newest]]

        positions = positions[~correcting]
        positions = positions[np.lexsort((times.view(np.int64)[positions], days[positions]))]
        # Of entries for one date and instant, the one received last stands.
        positions = positions[ends_of_runs(dates[positions]) | ends_of_runs(times[positions])]
        dates, values, times = dates[positions], values[positions], times[positions]
        stated_value = (timing[positions] == Timing.STATED) & ~np.isnan(values)
        revised = bool((stated_value[1:] & (dates[1:] == dates[:-1])).any())
    history = History(
        **vars(series), dates=dates, available_at=times, values=values, revised=revised
    )
    return history, positions


def availability(series: Definition, log: Log) -> Instants:
    """When each entry could first be known. For a correction, when it was received."""
    times, timing = log["time"].copy(), log["timing"].copy()
    is_next = timing == Timing.NEXT
    due = scheduled_release(log["date"], series.frequency, series.publication_lag_days)
    on_schedule = (is_next | (timing == Timing.SCHEDULED)) & (due < times)
    if series.kind == "indicator" and series.frequency != "daily":
        # The release itself may have been late.
        on_schedule &= ~is_next | (times - due > MAX_LATE_RELEASE)
    rebased = timing == Timing.REBASED
    if rebased.any():
        # A value on the new base must never be seen beside those on the old one.
        due = np.fmax(due, np.fmax.accumulate(np.where(rebased, times, np.datetime64("NaT", "us"))))
    np.copyto(times, due, where=on_schedule)
    return times


def dates_with_values(series: Definition, log: Log) -> Dates:
    """In order, once all that is stored has become available."""
    if np.isnan(log["value"]).any():
        return build_history(series, log).as_of(END_OF_TIME)[0]
    days = np.sort(log["date"].astype(np.int64), kind="stable")
    return days[ends_of_runs(days)].view("datetime64[D]")
