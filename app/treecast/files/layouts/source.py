"""The chosen table, from which a layout reads dates and numbers, and the record of what it took."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from treecast.contract.base import Notice
from treecast.contract.files import DateOrder
from treecast.core.arrays import Instants, Ints
from treecast.errors import InvalidInput
from treecast.files import words
from treecast.files.cells import Cells, matches
from treecast.files.grid import Grid
from treecast.files.structure.calendar_columns import spelt_by_header
from treecast.files.structure.headers import Header
from treecast.files.types import ReadOptions
from treecast.files.values.date_forms import likely_dates
from treecast.files.values.dates import DateColumn, read_dates
from treecast.files.values.instants import read_instants
from treecast.files.values.number_forms import missing_like, number_like
from treecast.files.values.numbers import Numbers, read_numbers
from treecast.terms import DecimalMark

_SAMPLE_ROWS = 100
_SENTINEL = re.compile(r"-9{2,}(?:\.9+)?(?!\d)")
_SENTINELS = [-99.99, -999, -999.99, -9999, -99999]


@dataclass
class Source:
    grid: Grid
    rows: Ints
    date_columns: list[int]
    header: Header
    options: ReadOptions
    used: set[int] = field(default_factory=set)
    date_order: DateOrder | None = None
    decimal: DecimalMark = "point"
    notes: list[Notice] = field(default_factory=list)

    @property
    def sample(self) -> Ints:
        return self.rows[:: len(self.rows) // _SAMPLE_ROWS + 1]

    @cached_property
    def folded(self) -> list[str]:
        return [words.fold(name) for name in self.header.names]

    @cached_property
    def columns(self) -> list[int]:
        """All but those that say when."""
        timing = {*self.date_columns, *self.headed(words.AVAILABLE_AT, range(self.grid.width))}
        return [column for column in range(self.grid.width) if column not in timing]

    def headed(self, names: frozenset[str], among: Sequence[int] | None = None) -> list[int]:
        return [c for c in (self.columns if among is None else among) if self.folded[c] in names]

    def cells(self, column: int, rows: Ints | None = None) -> Cells:
        return self.grid.cells(self.rows if rows is None else rows, [column], self.header.names)

    def holding_numbers(self, columns: Sequence[int]) -> list[int]:
        """Those whose cells are numbers often enough that the rest are faults, not words."""
        found: list[int] = []
        for rows in (self.sample, self.rows):
            text, shape = self.grid.block(rows, columns), (len(columns), len(rows))
            numbers = number_like(text).reshape(shape).sum(axis=1)
            present = (~missing_like(text)).reshape(shape).sum(axis=1)
            numeric = (numbers > 0) & (5 * numbers >= present)
            found += np.compress(numeric, columns).tolist()
            columns = np.compress(~numeric, columns).tolist()
        return sorted(found)

    def value_columns(self, but: Sequence[int] = ()) -> list[int]:
        """The columns that are taken when none is asked for."""
        columns = [c for c in self.columns if c not in but and not self._is_incidental(c)]
        if not columns:
            raise InvalidInput("The file has dates but no column of values.")
        if not any(self.header.names):
            # With no header to go by, a column of words may as well be a row split wrongly.
            held = self.grid.filled()[:, self.rows].any(axis=1)
            return np.compress(np.take(held, columns), columns).tolist() or columns[:1]
        return self.holding_numbers(columns) or columns[:1]

    def _is_incidental(self, column: int) -> bool:
        """A row's number, or its date again. The cells count too: DIA and MO are also tickers."""
        word = self.folded[column]
        if self.grid.transposed:
            return False
        if word in words.CALENDAR or word in words.DATE:
            text = self.grid.block(self.sample, [column])
            calendar = matches(text, r"\d\d?|0\d+") & (word in words.CALENDAR)
            return bool((calendar | likely_dates(text)).all())
        before_dates = column < self.date_columns[0]
        return word == "indexlevel0" or (before_dates and (word in words.ROW_NUMBER or not word))

    def dates(self, column: int, rows: Ints) -> DateColumn:
        self.used.add(column)
        cells = self.cells(column, rows)
        cells = replace(cells, text=spelt_by_header(cells.text, self.header.names[column]))
        dated = read_dates(cells, self.options.day_first)
        self.date_order = dated.order or self.date_order
        return dated

    def available_at(self, rows: Ints) -> Instants | None:
        for column in self.headed(words.AVAILABLE_AT, range(self.grid.width)):
            if column not in self.date_columns:
                self.used.add(column)
                return read_instants(self.cells(column, rows), self.options.day_first)
        return None

    def numbers(self, columns: Sequence[int], rows: Ints) -> Numbers:
        self.used.update(columns)
        options = replace(self.options, missing=(*self.options.missing, *self._declared_missing))
        numbers = read_numbers(self.grid, rows, columns, self.header.names, options)
        if numbers.decimal == "comma":
            self.decimal = "comma"
        for value in np.intersect1d(numbers.values[numbers.values < -99], _SENTINELS):
            message = f"{value:g} was read as a number. If it means no value, pass it as `missing`."
            self.notes.append(Notice(code="possible_missing_marker", message=message))
        return numbers

    @cached_property
    def _declared_missing(self) -> list[str]:
        """The markers of a title such as "Missing values are -99.99"."""
        titles = [remark for remark in self.header.remarks if "missing" in remark.lower()]
        markers = sorted({marker for title in titles for marker in _SENTINEL.findall(title)})[:5]
        if markers:
            message = f"{' and '.join(markers)} counted as missing, as the file says."
            self.notes.append(Notice(code="declared_missing_marker", message=message))
        return markers
