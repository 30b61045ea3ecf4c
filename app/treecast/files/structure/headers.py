"""Which of the rows above a table name its columns, and the columns that a caller asks for."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treecast.errors import InvalidInput
from treecast.files import words
from treecast.files.cells import listing, quote
from treecast.files.limits import MAX_HEADER_ROWS
from treecast.files.structure.axes import Axis
from treecast.files.structure.tables import Table, Undated


@dataclass(frozen=True)
class Header:
    names: list[str]
    """The main row."""
    others: list[list[str]]
    """The other rows that say something of a column, nearest first."""
    identifiers: list[list[str]]
    """Those of all the rows that are labelled as holding tickers or codes."""
    strays: list[int]
    """Rows of data that were taken for headings for want of a date."""
    remarks: list[str]
    """Every cell above the data."""

    def find(self, wanted: str, columns: Sequence[int]) -> list[int]:
        """The columns so headed: exactly if any are, else whatever the case and spacing."""
        rows = [self.names, *self.others]
        for fold in (str.strip, _without_spacing, words.fold):
            for row in rows:
                if found := [c for c in columns if row[c] and fold(row[c]) == fold(wanted)]:
                    return found
        return []

    def no_such(self, wanted: str, columns: Sequence[int]) -> InvalidInput:
        names = listing([self.names[column] for column in columns if self.names[column]])
        return InvalidInput.of("column", f"there is no column {quote(wanted)}. There are {names}.")

    def name_parts(self, columns: Sequence[int]) -> dict[int, list[str]]:
        """What names each column: its header, and as many other rows as tell the columns apart."""
        fields = [
            row for row in self.others if _holds_fields(row, columns, words.FIELD - words.VALUE)
        ]
        rows = [self.names, *fields]
        if _holds_fields(self.names, columns) or self.names in self.identifiers:
            rows = [*self.identifiers, *(row for row in rows if row not in self.identifiers)]
        for row in self.others:
            if _count_distinct([row, *rows], columns) > _count_distinct(rows, columns):
                rows.insert(0, row)
        return {column: [row[column] for row in rows if row[column]] for column in columns}


def read_header(axis: Axis, table: Table) -> Header:
    grid, date_column = axis.grid, axis.columns[0]
    texts = {row.row: grid.row(row.row) for row in table.head}
    remarks = [cell for row in texts.values() for cell in row if cell]
    rows = table.rows
    in_use = np.asarray(grid.filled()[:, rows[0] : rows[-1] + 1].any(axis=1))
    in_use[axis.columns] = False
    if not in_use.any():
        in_use = ~np.isin(np.arange(grid.width), axis.columns)
    if len(axis.columns) > 1:
        texts = {row: _over_values(cells, axis.columns) for row, cells in texts.items()}
    cover = {row: sum(map(bool, itertools.compress(texts[row], in_use))) for row in texts}
    head = [row for row in table.head if cover[row.row]]
    if not head:
        return Header([""] * grid.width, [], [], [], remarks)

    main = _main_row(head, cover, axis)
    if words.names_ids(main.label) and not grid.transposed:
        # Beside a row of tickers, it is the row of fields that people call the header.
        columns = np.flatnonzero(in_use).tolist()
        main = next((row for row in head if _holds_fields(texts[row.row], columns)), main)
    near = sorted(head, key=lambda row: abs(row.row - main.row))[1:MAX_HEADER_ROWS]
    others = {row.row: texts[row.row] for row in near}
    if not grid.transposed:
        # A heading over several columns is written once, in the first.
        others |= {
            r: _fill_right(cells, date_column) for r, cells in others.items() if r < main.row
        }
    every = others | {main.row: texts[main.row]}
    identifiers = [
        every[row.row] for row in head if row.row in every and words.names_ids(row.label)
    ]
    strays = [] if grid.transposed else _strays(head, main)
    return Header(texts[main.row], list(others.values()), identifiers, strays, remarks)


def _main_row(head: list[Undated], cover: dict[int, int], axis: Axis) -> Undated:
    most = max(cover[row.row] for row in head)
    full = [row for row in head if 2 * cover[row.row] > most]
    if not axis.grid.transposed:
        for row in reversed(head):
            if words.names_dates(row.label) and (row in full or not row.label.endswith(":")):
                return row
    for row in full:
        if words.names_ids(row.label):
            return row
    full = [row for row in full if cover[row.row] == most]
    full = [row for row in full if not words.METADATA.fullmatch(row.label)] or full
    # Titles end at a blank row, and notes on the columns come after their names.
    start = max((row.row for row in head if row.after_blank and row.row <= full[-1].row), default=0)
    block = [row for row in full if row.row >= start]
    return next((row for row in block if "date" in row.label.lower().split()), block[0])


def _strays(head: list[Undated], main: Undated) -> list[int]:
    below = [row for row in head if row.row > main.row]
    last_worded = max((row.row for row in below if not row.has_numbers), default=main.row)
    strays = [main.row] if main.has_numbers and main.label[:1].isdigit() else []
    return strays + [
        row.row
        for row in below
        if row.label[:1].isdigit()
        or (row.has_numbers and row.row > last_worded and not words.METADATA.fullmatch(row.label))
    ]


def _over_values(cells: list[str], date_columns: list[int]) -> list[str]:
    """A series' name that stands over its dates, moved over its values."""
    cells = list(cells)
    for column in date_columns:
        name = cells[column]
        if not words.names_dates(name) and not cells[column + 1]:
            cells[column + 1] = name
    return cells


def _fill_right(cells: list[str], date_column: int) -> list[str]:
    cells = list(cells)
    for column in range(date_column + 2, len(cells)):
        cells[column] = cells[column] or cells[column - 1]
    return cells


def _without_spacing(header: str) -> str:
    return "".join(header.casefold().replace("_", " ").split())


def _holds_fields(
    row: list[str], columns: Sequence[int], fields: frozenset[str] = words.FIELD
) -> bool:
    return all(words.fold(row[column]) in fields for column in columns)


def _count_distinct(rows: list[list[str]], columns: Sequence[int]) -> int:
    return len({tuple(row[column].casefold() for row in rows) for column in columns})
