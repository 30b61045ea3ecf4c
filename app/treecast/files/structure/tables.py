"""A grid's rows as tables. A row without a date is a heading, a footer, or an error."""

from dataclasses import dataclass, field

import numpy as np

from treecast.core.arrays import Bools, Ints
from treecast.files import words
from treecast.files.cells import matches
from treecast.files.limits import MAX_HEADER_ROWS, MAX_TABLES, check_limit
from treecast.files.structure.axes import Axis
from treecast.files.values.number_forms import missing_like, number_like

_MAX_UNDATED = 20_000
_BROKEN_DATE = r"\d[-\d/.: TQM]*"
_COMMENT = r"# .*|```"


@dataclass(frozen=True)
class Undated:
    """A row that is not blank and has no date."""

    row: int
    label: str
    """Its cell in the date column."""
    has_numbers: bool
    has_words: bool
    """Outside the date column, as `has_numbers`."""
    after_blank: bool

    @property
    def has_digit(self) -> bool:
        return any(character.isdigit() for character in self.label)


@dataclass
class Table:
    head: list[Undated]
    runs: list[Ints] = field(default_factory=list)
    strays: list[int] = field(default_factory=list)
    """Rows that belong to the data but have no date."""
    summaries: list[int] = field(default_factory=list)
    """Rows of numbers below the data, such as totals."""

    @property
    def rows(self) -> Ints:
        return np.concatenate(self.runs)


def find_tables(axis: Axis) -> list[Table]:
    held = np.asarray(axis.grid.filled().any(axis=0))
    dated, undated = np.flatnonzero(axis.dated), np.flatnonzero(held & ~axis.dated)
    markers = missing_like(axis.grid.block(undated)).reshape(axis.grid.width, len(undated))
    undated = undated[~markers.all(axis=0)]
    if len(undated) > _MAX_UNDATED:
        # Too many to be headings, so none is told from a fault.
        return [Table([], [dated], undated[1:].tolist())]
    gaps: dict[int, list[Undated]] = {}
    for position, row in zip(
        np.searchsorted(dated, undated).tolist(), _describe(axis, undated, held), strict=True
    ):
        gaps.setdefault(position, []).append(row)

    footer = gaps.pop(len(dated), [])
    tables = [Table(gaps.pop(0, []))]
    start = 0
    for position, gap in gaps.items():
        table, run = tables[-1], dated[start:position]
        start = position
        header = _header_in(gap, axis, table)
        if header is not None and not table.runs and _is_dateline(axis, run):
            table.head += gap
            continue
        table.runs.append(run)
        if header is None:
            table.strays += _strays(gap, axis, table)
        else:
            _add_footer(table, gap[:header], axis)
            tables.append(Table([row for row in gap if row.row not in table.summaries]))
            check_limit(len(tables), MAX_TABLES, "tables")
    tables[-1].runs.append(dated[start:])
    _add_footer(tables[-1], footer, axis)
    for table in tables:
        del table.head[: -4 * MAX_HEADER_ROWS]
    return tables


def _describe(axis: Axis, rows: Ints, held: Bools) -> list[Undated]:
    grid = axis.grid
    others = [column for column in range(grid.width) if column != axis.columns[0]]
    text, shape = grid.block(rows, others), (len(others), len(rows))
    numbers = number_like(text)
    has_numbers = np.asarray(numbers.reshape(shape).any(axis=0))
    has_words = np.asarray((~numbers & ~missing_like(text)).reshape(shape).any(axis=0))
    labels = grid.block(rows, axis.columns[:1]).to_pylist()
    after_blank = ~held[np.maximum(rows - 1, 0)]
    return list(map(Undated, rows.tolist(), labels, has_numbers, has_words, after_blank))


def _is_dateline(axis: Axis, run: Ints) -> bool:
    """Whether these rows only say when the file was made, or what it covers."""
    others = [column for column in range(axis.grid.width) if column not in axis.columns]
    return len(run) <= 3 and not number_like(axis.grid.block(run, others)).any()


def _repeats_head(row: Undated, axis: Axis, table: Table) -> bool:
    same = (above for above in table.head if above.label == row.label)
    return not row.has_numbers and any(
        axis.grid.row(above.row) == axis.grid.row(row.row) for above in same
    )


def _header_in(gap: list[Undated], axis: Axis, table: Table) -> int | None:
    """Where a new table's header is. One bad row must not pass for one, and cut the table."""
    if axis.grid.transposed:
        return None
    for index, row in enumerate(gap):
        if not row.has_words or row.has_digit:
            continue
        set_off = any(above.after_blank for above in gap[: index + 1])
        if words.names_dates(row.label):
            starts = set_off or index > 0 or not _repeats_head(row, axis, table)
        elif row.label:
            starts = set_off
        else:
            starts = (set_off or index > 0) and any(a.has_words and not a.label for a in table.head)
        # Under a title of its own, a header may number its columns.
        if starts and (not row.has_numbers or (set_off and index > 0)):
            return index
    return None


def _strays(gap: list[Undated], axis: Axis, table: Table) -> list[int]:
    rows = [row.row for row in gap]
    labels = axis.grid.block(rows, axis.columns[:1])
    harmless = missing_like(labels) | matches(labels, _COMMENT)
    return [
        row.row
        for row, unlabelled in zip(gap, harmless, strict=True)
        if row.has_numbers or not (unlabelled or _repeats_head(row, axis, table))
    ]


def _add_footer(table: Table, footer: list[Undated], axis: Axis) -> None:
    labels = axis.grid.block([row.row for row in footer], axis.columns[:1])
    set_off = axis.grid.transposed
    for row, broken in zip(footer, matches(labels, _BROKEN_DATE), strict=True):
        set_off |= row.after_blank
        if not row.has_numbers:
            if broken and len(row.label) > 3:
                table.strays.append(row.row)
        elif _is_summary(row, axis) or (set_off and not row.has_digit):
            table.summaries.append(row.row)
        else:
            table.strays.append(row.row)


def _is_summary(row: Undated, axis: Axis) -> bool:
    first = next(filter(None, axis.grid.row(row.row)))
    return not row.has_digit and any(map(words.SUMMARY.fullmatch, (first, row.label)))
