"""A series' history in terms of a panel's rows: which value of which date each row knew."""

from functools import cached_property

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.signals.history import History
from treecast.core.signals.rows import Rows, days_of


def in_decimals(history: History, values: Floats) -> Floats:
    return values / 100 if history.kind == "return" and history.unit == "percent" else values


class Arrivals:
    """The entries that some row knew. Each of their dates has a *slot*, in date order.

    A *vintage* is named by the row that knew it. A slot of -1 stands for no date.
    """

    def __init__(self, history: History, rows: Rows) -> None:
        self.history = history
        self.row_count = rows.count
        row = rows.first_knowing(history.available_at)
        known = row < rows.count
        keep = slice(None) if known.all() else known

        self.entry_row = row[keep]
        self.entry_day: Ints = history.dates.view(np.int64)[keep]
        self.entry_value = in_decimals(history, history.values[keep])
        self._opens = np.ones(len(self.entry_day), dtype=bool)
        self._opens[1:] = self.entry_day[1:] != self.entry_day[:-1]
        self._revised = not self._opens.all()
        firsts = self._opens if self._revised else slice(None)
        self.entry_slot = self._opens.cumsum() - 1 if self._revised else np.arange(len(self._opens))

        self.days = self.entry_day[firsts]
        self.first_known_on = days_of(history.available_at[keep][firsts])
        self.newest = self._newest_slots()

    def values(self, slots: Ints, vintages: Ints) -> Floats:
        """Each slot's value in its vintage; NaN if it had none."""
        if not len(self.days):
            return np.full(len(slots), np.nan)
        entries = slots
        if self._revised:
            entries = np.searchsorted(self._keys, slots * self.row_count + vintages, "right") - 1
        found = (self.entry_slot[entries] == slots) & (self.entry_row[entries] <= vintages)
        return np.where(found, self.entry_value[entries], np.nan)

    @cached_property
    def holes(self) -> Ints:
        """Per row, the slots before its newest that had no value: yet to come, or retracted."""
        present = ~np.isnan(self.entry_value)
        gained = present.astype(np.float64) - (np.roll(present, 1) & ~self._opens)
        in_force = np.bincount(self.entry_row, gained, self.row_count).cumsum()
        return self.newest + 1 - in_force.astype(np.int64)

    @cached_property
    def _keys(self) -> Ints:
        return self.entry_slot * self.row_count + self.entry_row

    def _newest_slots(self) -> Ints:
        """Per row, the last slot that had a value."""
        retracts = np.isnan(self.entry_value)
        lasting = self.entry_slot
        passing: list[int] = []
        if retracts.any():
            ever_retracted = np.isin(self.entry_slot, self.entry_slot[retracts])
            lasting = np.where(ever_retracted, -1, self.entry_slot)
            passing = np.flatnonzero(ever_retracted & ~retracts).tolist()

        newest = np.full(self.row_count, -1)
        np.maximum.at(newest, self.entry_row, lasting)
        np.maximum.accumulate(newest, out=newest)
        for entry in passing:
            replaced = entry + 1 < len(self._opens) and not self._opens[entry + 1]
            span = newest[self.entry_row[entry] : self.entry_row[entry + 1] if replaced else None]
            np.maximum(span, self.entry_slot[entry], out=span)
        return newest
