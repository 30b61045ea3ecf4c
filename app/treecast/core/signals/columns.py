"""A signal's column of the panel: on each row, its recipe run on the vintage that the row knew.

Running it afresh for every row would be quadratic. But steps only look back, so rows between
which nothing but newer dates arrived can share one run, on the last of their vintages. An
unrevised series is one such *epoch*. Each epoch needs only its own dates and the steps' reach
before them, and all epochs go through the steps together, on one tape.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.signals.arrivals import Arrivals
from treecast.core.signals.feeds import patience, stopped_rows
from treecast.core.signals.history import History
from treecast.core.signals.prices import require_positive
from treecast.core.signals.recipes import Recipe, Step
from treecast.core.signals.rows import Rows
from treecast.core.signals.steps import RETURN, apply_step
from treecast.core.signals.tape import Tape, week_ends

# Longer tapes are split, which bounds the memory of a series that is revised every day.
TAPE_LENGTH = 1 << 16
_BEFORE_ALL_DAYS = -(1 << 40)


@dataclass(frozen=True)
class Column:
    values: Floats  # NaN where the signal has no value
    stopped: Bools  # true where the feed of any of its series has stopped


class SignalReader:
    """Makes columns for one set of rows, and keeps what it has worked out about each series."""

    def __init__(self, histories: Mapping[str, History], rows: Rows) -> None:
        self._histories = histories
        self._rows = rows
        self._arrivals: dict[str, Arrivals] = {}
        self._stopped: dict[str, Bools] = {}

    def column(self, recipe: Recipe) -> Column:
        """Raises Conflict if the recipe needs the return of a price of zero or below."""
        recipe = self.spelt_out(recipe)
        stopped = np.zeros(self._rows.count, dtype=bool)
        for part in (recipe, *recipe.others):
            self._prepare(part.series)
            stopped |= self._stopped[part.series]
        self._check_prices(recipe)

        arrivals = self._arrivals[recipe.series]
        if not recipe.steps or not len(arrivals.days):
            return Column(arrivals.values(arrivals.newest, np.arange(self._rows.count)), stopped)
        return Column(self._run(recipe, arrivals.newest, self._shared_vintages(recipe)), stopped)

    def spelt_out(self, recipe: Recipe) -> Recipe:
        """With a first step that takes the return, where a price stands for its return."""
        if self._is_price(recipe) and (not recipe.steps or recipe.steps[0].op == "correlation"):
            return replace(recipe, steps=(RETURN, *recipe.steps))
        return recipe

    def _prepare(self, series: str) -> None:
        if series not in self._arrivals:
            self._arrivals[series] = Arrivals(self._histories[series], self._rows)
            self._stopped[series] = stopped_rows(self._arrivals[series], self._rows)

    def _is_price(self, recipe: Recipe) -> bool:
        return self._histories[recipe.series].kind == "price"

    def _starts_with_return(self, recipe: Recipe) -> bool:
        return self._is_price(recipe) and bool(recipe.steps) and recipe.steps[0].op == "growth"

    def _correlates_with_return(self, step: Step, other: Recipe) -> bool:
        return step.op == "correlation" and not other.steps and self._is_price(other)

    def _check_prices(self, recipe: Recipe) -> None:
        priced = [part for part in (recipe, *recipe.others) if self._starts_with_return(part)]
        priced += [
            step.other
            for step in recipe.steps
            if step.other and self._correlates_with_return(step, step.other)
        ]
        for part in priced:
            if (self._arrivals[part.series].entry_value <= 0).any():
                dates, prices, available_at = self._histories[part.series].as_of(self._rows.as_of)
                read = self._rows.first_knowing(available_at) < self._rows.count
                read &= dates >= self._rows.dates[0]
                require_positive(part.series, dates[read], prices[read])

    def _matching_days(self, recipe: Recipe, other: Recipe, days: Ints) -> Ints:
        """For each of a series' dates, the last date of the other series that goes with it."""
        frequencies = {self._histories[part.series].frequency for part in (recipe, other)}
        return week_ends(days) if frequencies == {"weekly"} else days

    def _shared_vintages(self, recipe: Recipe) -> Ints:
        """For each row, the last row of its epoch."""
        own = self._arrivals[recipe.series]
        newest_day = np.where(own.newest >= 0, own.days[own.newest], _BEFORE_ALL_DAYS)
        read_so_far = np.concatenate([[_BEFORE_ALL_DAYS], newest_day])
        opens = np.zeros(self._rows.count + 1, dtype=bool)
        opens[own.entry_row[own.entry_day <= read_so_far[own.entry_row]]] = True
        for other in recipe.others:
            theirs = self._arrivals[other.series]
            matched = self._matching_days(recipe, other, read_so_far[theirs.entry_row])
            opens[theirs.entry_row[theirs.entry_day <= matched]] = True
        opens[-1] = True
        last_rows: Ints = np.flatnonzero(opens) - 1
        return np.repeat(last_rows, np.diff(last_rows, prepend=-1))

    def _run(self, recipe: Recipe, slots: Ints, vintages: Ints) -> Floats:
        """The recipe's newest result up to each slot, in that slot's vintage. Sorted by both."""
        arrivals = self._arrivals[recipe.series]
        if not len(slots):
            return np.empty(0)
        slots = np.minimum(slots, arrivals.newest[vintages])
        opens = np.diff(vintages, prepend=-1) != 0
        firsts = np.flatnonzero(opens)
        # One more than the steps' own reach serves a correlation with a price's return.
        reach = patience(arrivals.history.frequency) + sum(step.periods for step in recipe.steps)
        starts = np.maximum(slots[firsts] - reach - arrivals.holes[vintages[firsts]], 0)
        sizes = np.maximum.reduceat(slots, firsts) + 1 - starts
        if sizes.sum() > TAPE_LENGTH and len(firsts) > 1:
            middle = firsts[len(firsts) // 2]
            halves = slice(middle), slice(middle, None)
            return np.concatenate([self._run(recipe, slots[h], vintages[h]) for h in halves])

        tape = Tape(arrivals, vintages[firsts], starts, sizes, reach)
        values = _positive(tape.values) if self._starts_with_return(recipe) else tape.values
        for step in recipe.steps:
            other = self._other_values(recipe, step, step.other, tape) if step.other else None
            values = apply_step(step, tape, values, other)
        return tape.newest(values, opens.cumsum() - 1, slots)

    def _other_values(self, recipe: Recipe, step: Step, other: Recipe, tape: Tape) -> Floats:
        days = self._matching_days(recipe, other, tape.days)
        slots = np.searchsorted(self._arrivals[other.series].days, days, "right") - 1
        values = tape.spread(self._run(other, slots, tape.vintages))
        if self._correlates_with_return(step, other):
            # Taken after matching, so that both returns span the same days.
            return apply_step(RETURN, tape, _positive(values))
        return values


def _positive(prices: Floats) -> Floats:
    return np.where(prices > 0, prices, np.nan)
