"""Where a grid's dates are: down a column, down several, or across a row."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from treecast.core.arrays import Bools, Ints
from treecast.errors import InvalidInput
from treecast.files import words
from treecast.files.cells import filled, listing, matches, quote, row_refusal
from treecast.files.grid import Grid
from treecast.files.structure.calendar_columns import rest_of_date
from treecast.files.values.date_forms import NO_DATE, likely_dates, possible_dates, spelt_as_dates
from treecast.files.values.number_forms import number_like

_TOP_ROWS = 300
_SAMPLE_CELLS = 30_000


class NoTable(InvalidInput):
    """Nothing in the grid looks like a table of dates."""


@dataclass(frozen=True)
class Axis:
    grid: Grid
    """Turned, or with a year and a month joined, so that the dates run down a column."""
    columns: list[int]
    """Several if each dates the values to its right."""
    dated: Bools
    """For each row, whether it has a date."""


@dataclass(frozen=True)
class _Candidate:
    column: int
    first_row: int
    header: str
    spelt: bool
    counted: bool
    """Its dates are counts of days or seconds."""


def find_axis(grid: Grid, date_column: str | None) -> Axis:
    candidates = _candidates(grid)
    if date_column is not None:
        chosen = [c for c in candidates if words.fold(c.header) == words.fold(date_column)]
        if not chosen:
            others = listing([c.header for c in candidates]) or "no column"
            message = f"no column {quote(date_column)} holds dates. They are in {others}."
            raise NoTable.of("date_column", message)
        return _axis(grid, chosen[:1])

    candidates = [c for c in candidates if words.fold(c.header) not in words.AVAILABLE_AT] or (
        candidates
    )
    leftmost = _leftmost(grid)
    if any(c.column == leftmost and c.spelt for c in candidates):
        candidates = [c for c in candidates if not c.counted]
    named = [c for c in candidates if words.fold(c.header) in words.DATE]
    if not named and (joined := _join_calendar_columns(grid, candidates)):
        return joined
    named = named or [c for c in candidates if words.names_dates(c.header)]
    named = named or [c for c in candidates if re.search("(?i)(^|[^p])date", c.header)]
    first = named or [c for c in candidates if c.column == leftmost and not c.counted]
    if not first and (across := _across(grid)):
        return across
    first = first or [c for c in candidates if c.spelt]
    if not first:
        raise _no_dates(grid)
    return _axis(grid, _pairs(grid, first[0], candidates, sure=len(named) == 1))


def _axis(grid: Grid, chosen: list[_Candidate]) -> Axis:
    dated = np.zeros(grid.height, dtype=bool)
    for candidate in chosen:
        dates = possible_dates if candidate.counted else likely_dates
        dated |= dates(grid.column(candidate.column))
    return Axis(grid, [candidate.column for candidate in chosen], dated)


def _sample(grid: Grid) -> Ints:
    """The top rows and some from further down."""
    count = int(np.clip(_SAMPLE_CELLS // max(grid.width, 1), 20, _TOP_ROWS))
    spread = np.linspace(0, grid.height - 1, min(count // 2, grid.height), dtype=np.int64)
    return np.union1d(np.arange(min(count, grid.height)), spread)


def _leftmost(grid: Grid) -> int:
    return next((c for c in range(grid.width) if filled(grid.column(c)).any()), 0)


def _candidates(grid: Grid) -> list[_Candidate]:
    """The columns that hold mostly dates from their first date down."""
    rows = _sample(grid)
    text, shape = grid.block(rows), (grid.width, len(rows))
    possible, held = possible_dates(text).reshape(shape), filled(text).reshape(shape)
    below = np.logical_or.accumulate(possible, axis=1) & held & (held.sum(axis=0) > 1)
    mostly = possible.any(axis=1) & (2 * (possible & below).sum(axis=1) >= below.sum(axis=1))
    columns = np.flatnonzero(mostly & below.any(axis=1))
    text, shape = grid.block(rows, columns), (len(columns), len(rows))
    likely, spelt = likely_dates(text).reshape(shape), spelt_as_dates(text).reshape(shape)
    cells, candidates = text.to_pylist(), []
    for index, column in enumerate(columns):
        texts, dates = cells[index * len(rows) : (index + 1) * len(rows)], possible[column]
        # The header stands above the first run of dates; a date of export may stand above that.
        named = (r for r in range(min(len(rows), 60)) if words.names_dates(texts[r]))
        start = next((r for r in named if dates[r:].any()), 0)
        first = start + int(dates[start:].argmax())
        header = texts[start] if words.names_dates(texts[start]) else ""
        header = header or (texts[first - 1] if first else "")
        half = dates.sum() / 2
        candidates.append(
            _Candidate(
                int(column),
                int(rows[first]),
                header,
                spelt=spelt[index].sum() > half,
                counted=likely[index].sum() < dates.sum() and spelt[index].sum() <= half,
            )
        )
    return candidates


def _join_calendar_columns(grid: Grid, candidates: list[_Candidate]) -> Axis | None:
    """A year in one column, and the rest of the date in others."""
    year = next((c for c in candidates if words.fold(c.header) in words.YEAR), None)
    year = year or next((c for c in candidates[:1] if not c.header), None)
    if year is None or year.first_row == 0:
        return None
    years = grid.column(year.column)
    dated = matches(years, r"\d{4}")
    whole = {c.column for c in candidates if c.spelt}
    if not (parts := dated.any() and rest_of_date(grid, year.column, year.first_row, whole)):
        return None
    joined = pc.binary_join_element_wise(years, *parts, "-")
    # Labour statistics give the year's average as a thirteenth month.
    joined = pc.if_else(dated, pc.replace_substring_regex(joined, "-M13$", ""), years)
    return Axis(grid.with_column(year.column, joined), [year.column], dated)


def _pairs(
    grid: Grid, first: _Candidate, candidates: list[_Candidate], sure: bool
) -> list[_Candidate]:
    """Terminals export each series beside dates of its own."""
    rows = _sample(grid)
    peers = [c for c in candidates if c.spelt or c is first or words.names_dates(c.header[:4])]
    starts = {c.column for c in peers}
    leading = [
        c
        for c in peers
        if c.column + 1 not in starts
        and c.column + 1 < grid.width
        and number_like(grid.block(rows[rows >= c.first_row], [c.column + 1])).any()
    ]
    if len(leading) < 2 or first not in leading:
        return [first]

    def own_words(candidate: _Candidate) -> str:
        """Its header, but for the name of its series and a number that tells it from others."""
        above = max(candidate.first_row - 1, 0)
        value_header = words.fold(grid.column(candidate.column + 1)[above].as_py())
        if not value_header or value_header in words.MAIN_FIELD - words.VALUE:
            return ""
        header = words.fold(candidate.header).rstrip("0123456789")
        if header in words.DATE:
            return header
        value_header = value_header.rstrip("0123456789")
        return header.removeprefix(value_header).removesuffix(value_header)

    if len({own_words(c) for c in leading} - {"", "unnamed"}) <= 1:
        return leading
    if not sure and any(grid.column(c.column) != grid.column(first.column) for c in leading):
        message = f"{listing([c.header for c in leading])} all hold dates. Name the one to use."
        raise InvalidInput.of("date_column", message)
    return [first]


def _across(grid: Grid) -> Axis | None:
    rows = _sample(grid)
    dates = likely_dates(grid.block(rows)).reshape(grid.width, len(rows))
    counts = dates.sum(axis=0)
    if counts.max(initial=0) < 2:
        return None
    row = int(rows[(counts > counts.max() / 2).argmax()])
    turned = grid.turned(row)
    dated = likely_dates(turned.column(0))
    if dated[0] or 2 * dated.sum() < filled(turned.column(0))[dated.argmax() :].sum():
        return None
    firsts = turned.block(np.flatnonzero(dated)[:2]).to_pylist()
    for column in range(1, turned.width):
        if firsts[2 * column : 2 * column + 2] == firsts[:2]:
            message = "a second table with dates across starts here. Send each on its own."
            line = int(turned.lines[column])
            raise row_refusal(line, message)
    return Axis(turned, [0], dated)


def _no_dates(grid: Grid) -> NoTable:
    split = f" If {grid.delimiter!r} is not its `delimiter`, pass that." if grid.delimiter else ""
    for row in range(min(grid.height, 20)):
        headers = grid.row(row)
        for column in (c for c, header in enumerate(headers) if words.fold(header) in words.DATE):
            cells = grid.cells(np.arange(row + 1, grid.height), [column], headers)
            if not filled(cells.text).any():
                return NoTable("The file has a header but no rows of data.")
            if len(bad := np.flatnonzero(filled(cells.text) & ~likely_dates(cells.text))):
                refusal = cells.refusal(bad, NO_DATE)
                return NoTable(refusal.detail, refusal.errors)
    return NoTable(
        f"The file has no column or row of dates beside its values. Head the column `date`.{split}"
    )
