"""What an upload adds to a series' log, given what is there."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Bools, Dates, Floats, Ints, ends_of_runs
from treecast.core.observations.definition import Definition
from treecast.core.observations.log import Log, Timing, new_entries
from treecast.core.observations.rescaling import Rescaling, find_rescaling
from treecast.core.observations.rows import Rows, same_values
from treecast.core.observations.timeline import trace_history
from treecast.core.periods import period_end
from treecast.core.signals.history import History


@dataclass(frozen=True)
class Changes:
    entries: Log
    inserted: int
    # Of the revisions that give no time: those back to an earlier value, and how many are not.
    reverting: Rows | None = None
    novel: int = 0
    rescaling: Rescaling | None = None


def plan_changes(
    series: Definition, log: Log, rows: Rows, now: np.datetime64, correct: bool
) -> Changes:
    """`rows` has one row per date and instant, in date order. `now` is when they were received."""
    untimed = np.isnat(rows.available_at)
    if not len(rows) or (not len(log) and untimed.all() and not np.isnan(rows.values).any()):
        return Changes(new_entries(rows.dates, rows.values, now, Timing.SCHEDULED), len(rows))
    history, positions = trace_history(series, log)
    times = np.where(untimed, now, rows.available_at)
    order = np.lexsort((times.view(np.int64), rows.dates.view(np.int64)))
    rows = replace(rows, dates=stored_dates(history, rows.dates), available_at=times).take(order)
    untimed = untimed[order]
    held, held_by = _in_force(history, rows)
    differs = ~same_values(rows.values, held)
    unknown = history.dates.searchsorted(rows.dates) == history.dates.searchsorted(
        rows.dates, "right"
    )

    timing = np.where(untimed, Timing.RECEIVED, Timing.STATED)
    first_value = untimed & unknown & np.isnan(held) & ends_of_runs(rows.dates)
    timing[first_value] = Timing.SCHEDULED
    if len(log):
        timing[first_value & (rows.dates > _last_date(history))] = Timing.NEXT
    corrects = np.full(len(rows), -1)
    if correct:
        correcting = held_by >= 0
        timing[correcting] = Timing.CORRECTION
        corrects[correcting] = positions[held_by[correcting]]
    entries = new_entries(rows.dates, rows.values, rows.available_at, timing, corrects)[differs]
    inserted = int(ends_of_runs(rows.dates[differs & unknown]).sum())

    untimed &= ~np.isnan(rows.values)
    revisions = rows.take(differs & untimed & ~unknown)
    if not len(revisions):
        return Changes(entries, inserted)
    rescaling = None
    if series.kind != "return":
        offered = rows.dates[untimed], rows.values[untimed]
        rescaling = find_rescaling(history.as_of(now)[:2], offered, series.kind == "price", correct)
    if rescaling and not correct:
        entries["timing"][untimed[differs]] = Timing.REBASED
    elif rescaling and _spares_older_vintages(history, held_by[differs & (held_by >= 0)]):
        rescaling = replace(rescaling, spares_vintages=True)
    reverting = revisions.take(_was_known(log, revisions, now) & (not correct))
    return Changes(entries, inserted, reverting, len(revisions) - len(reverting), rescaling)


def plan_retraction(history: History, date: np.datetime64, now: np.datetime64) -> Log:
    """Withdraws the date's value from now on, and any that is yet to become available."""
    (day,) = stored_dates(history, period_end(np.array([date]), history.frequency))
    of_day = history.dates == day
    times, values = history.available_at[of_day], history.values[of_day]
    standing = np.arange(len(times)) >= np.searchsorted(times, now, side="right") - 1
    times = times[standing & ~np.isnan(values)]
    timing = np.where(times > now, Timing.STATED, Timing.RECEIVED)
    return new_entries(np.full(len(times), day), np.nan, np.maximum(times, now), timing)


def stored_dates(history: History, dates: Dates) -> Dates:
    """A week keeps the date that it was first stored under."""
    if history.frequency != "weekly" or not len(history.dates):
        return dates
    stored_weeks, weeks = period_end(history.dates, "weekly"), period_end(dates, "weekly")
    nearest = np.searchsorted(stored_weeks, weeks).clip(max=len(stored_weeks) - 1)
    return np.where(stored_weeks[nearest] == weeks, history.dates[nearest], dates)


def _in_force(history: History, rows: Rows) -> tuple[Floats, Ints]:
    """The value in force at each row's time, earlier rows included, or NaN.

    Also the index of the history's entry that holds it: -1 where none does, or a row does.
    """
    start = int(history.dates.searchsorted(rows.dates[0]))
    stop = int(history.dates.searchsorted(rows.dates[-1], "right"))
    dates = np.concatenate([history.dates[start:stop], rows.dates])
    times = np.concatenate([history.available_at[start:stop], rows.available_at])
    values = np.concatenate([history.values[start:stop], rows.values])
    merged = np.lexsort((times.view(np.int64), dates.view(np.int64)))
    places = np.flatnonzero(merged >= stop - start)
    before = merged[places - 1]
    follows = (places > 0) & (dates[before] == rows.dates)
    stored = follows & (before < stop - start)
    return np.where(follows, values[before], np.nan), np.where(stored, start + before, -1)


def _spares_older_vintages(history: History, corrected: Ints) -> bool:
    """Whether some day would see a corrected entry beside one that another has superseded."""
    times = history.available_at[corrected]
    superseding = (corrected > 0) & (history.dates[corrected - 1] == history.dates[corrected])
    return bool(superseding.any() and times[superseding].max() > times.min())


def _last_date(history: History) -> np.datetime64:
    """The last that has a value, since a mistyped date may have been retracted."""
    standing = history.dates[ends_of_runs(history.dates) & ~np.isnan(history.values)]
    last: np.datetime64 = standing[-1] if len(standing) else history.dates[-1]
    return last


def _was_known(log: Log, rows: Rows, now: np.datetime64) -> Bools:
    def pairs(dates: Dates, values: Floats) -> NDArray[np.complex128]:
        return dates.astype(np.int64) + 1j * values

    past = (log["time"] <= now) & ~np.isnan(log["value"])
    return np.isin(pairs(rows.dates, rows.values), pairs(log["date"][past], log["value"][past]))
