"""One series' rows in an upload, and putting them in order."""

from dataclasses import dataclass, replace
from typing import NoReturn

import numpy as np

from treecast.core.arrays import Bools, Dates, Floats, Instants, Ints, ends_of_runs
from treecast.core.observations.definition import Definition
from treecast.core.periods import MONTHS, period_end
from treecast.errors import InvalidInput

MAX_ROWS_LISTED = 20


@dataclass(frozen=True)
class Rows:
    dates: Dates
    values: Floats  # NaN retracts the date's value
    available_at: Instants  # NaT where a row gives none
    lines: Ints  # as an editor numbers them

    def __len__(self) -> int:
        return len(self.dates)

    def take(self, which: Ints | Bools) -> "Rows":
        return Rows(
            self.dates[which], self.values[which], self.available_at[which], self.lines[which]
        )

    def refuse(self, which: Ints | Bools, message: str) -> NoReturn:
        lines = self.lines[which][:MAX_ROWS_LISTED].tolist()
        raise InvalidInput(message, [{"row": line, "message": message} for line in lines])


def same_values(one: Floats, other: Floats) -> Bools:
    same: Bools = (one == other) | (np.isnan(one) & np.isnan(other))
    return same


def one_per_period(series: Definition, rows: Rows) -> tuple[Rows, int]:
    """One row per period and instant, in that order, and how many rows were mere repeats.

    Of two dates in one period the later stands. Returns cannot be merged that way.
    """
    periods = period_end(rows.dates, series.frequency)
    repeats = 0
    if not (periods[1:] > periods[:-1]).all():
        instants = rows.available_at.view(np.int64)
        order = np.lexsort((rows.dates.view(np.int64), instants, periods.view(np.int64)))
        rows, periods, instants = rows.take(order), periods[order], instants[order]
        differs = ~same_values(rows.values[1:], rows.values[:-1])
        same_date = rows.dates[1:] == rows.dates[:-1]
        repeated = same_date & (instants[1:] == instants[:-1])
        _refuse_pair(series, rows, repeated & differs, "Keep one, or give each its `available_at`.")
        if series.kind == "return":
            advice = f"A {series.frequency} return has one value a period: check `frequency`."
            _refuse_pair(series, rows, (periods[1:] == periods[:-1]) & ~same_date & differs, advice)
        repeats = int(repeated.sum())
        standing = ends_of_runs(periods) | ends_of_runs(instants)
        rows, periods = rows.take(standing), periods[standing]
        # A week's vintages may be dated differently, and all go under one date.
        last = ends_of_runs(periods)
        rows = replace(rows, dates=rows.dates[last][np.cumsum(last) - last])
    return replace(rows, dates=periods) if series.frequency in MONTHS else rows, repeats


def _refuse_pair(series: Definition, rows: Rows, clashes: Bools, advice: str) -> None:
    if clashes.any():
        pair = clashes.argmax() + np.arange(2)
        first, second = (
            f"{rows.values[i]} for {rows.dates[i]} in row {rows.lines[i]}" for i in pair
        )
        rows.refuse(pair, f"'{series.id}' has two values: {first}, and {second}. {advice}")
