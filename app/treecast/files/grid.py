"""The one shape that every format is read into: a rectangle of text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.contract.files import FileFormat
from treecast.core.arrays import Bools, Ints
from treecast.errors import TooLarge
from treecast.files.cells import Cells, filled
from treecast.files.limits import MAX_CELL_BYTES, MAX_COLUMNS, check_limit

Indices = Ints | Sequence[int]
_PADDING = " \t\r\n\u00a0\u202f\u200b\u200e\u200f\ufeff"


@dataclass(frozen=True)
class Grid:
    format: FileFormat
    text: pa.Array
    """Trimmed and without nulls, one column after another."""
    lines: Ints
    """The number that an editor shows for each of the file's rows."""
    width: int
    numeric: Bools | None = None
    """Which cells the file stores as numbers, so that their point is beyond doubt."""
    delimiter: str | None = None
    transposed: bool = False
    percent_format: Bools | None = None
    """Which cells hold a decimal, and are shown as a percentage."""

    @classmethod
    def of(
        cls,
        format: FileFormat,
        text: pa.Array,
        lines: Ints,
        numeric: Bools | None = None,
        delimiter: str | None = None,
    ) -> "Grid":
        lengths = pc.binary_length(text)
        if (longest := pc.max(lengths).as_py() or 0) > MAX_CELL_BYTES:
            row = lines[pc.index(lengths, longest).as_py() % len(lines)]
            raise TooLarge(
                f"Row {row} has a cell of {longest:,} bytes, and the limit is {MAX_CELL_BYTES:,}."
            )
        text = pc.utf8_trim(text.fill_null(""), _PADDING)
        return cls(format, text, lines, len(text) // max(len(lines), 1), numeric, delimiter)

    @property
    def height(self) -> int:
        return len(self.text) // max(self.width, 1)

    def column(self, column: int) -> pa.Array:
        return self.text.slice(column * self.height, self.height)

    def row(self, row: int) -> list[str]:
        return list(self.block([row]).to_pylist())

    def positions(self, rows: Indices, columns: Indices | None = None) -> Ints:
        across = np.arange(self.width) if columns is None else np.asarray(columns, dtype=np.int64)
        return (across[:, None] * self.height + np.asarray(rows, dtype=np.int64)).ravel()

    def block(self, rows: Indices, columns: Indices | None = None) -> pa.Array:
        """These cells, one column after another."""
        return self.text.take(self.positions(rows, columns))

    def among(self, marks: Bools | None, rows: Indices, columns: Indices) -> Bools:
        """What one of the grid's masks says of these cells."""
        if marks is None:
            return np.zeros(len(rows) * len(columns), dtype=bool)
        return marks[self.positions(rows, columns)]

    def filled(self) -> Bools:
        """Shape (width, height)."""
        return filled(self.text).reshape(self.width, self.height)

    def lines_of(self, rows: Ints, column: int) -> Ints:
        return np.full(len(rows), self.lines[column]) if self.transposed else self.lines[rows]

    def cells(self, rows: Ints, columns: Sequence[int], names: Sequence[str] = ()) -> Cells:
        """A block whose errors name a column by its header in `names`, or else by its number."""

        def place(index: int) -> tuple[int, str]:
            row, column = int(rows[index % len(rows)]), columns[index // len(rows)]
            if self.transposed:
                return int(self.lines[column]), self.column(0)[row].as_py() or str(row + 1)
            return int(self.lines[row]), (names[column] if names else "") or str(column + 1)

        return Cells(self.block(rows, columns), place)

    def with_column(self, column: int, text: pa.Array) -> "Grid":
        start = column * self.height
        parts = [self.text[:start], text, self.text[start + self.height :]]
        return replace(self, text=pa.concat_arrays(parts))

    def turned(self, first_row: int) -> "Grid":
        """The rows from `first_row` on, as columns."""
        rows = np.arange(first_row, self.height)
        check_limit(len(rows), MAX_COLUMNS, "rows under its row of dates")
        order = self.positions(rows).reshape(self.width, -1).T.ravel()
        return replace(
            self,
            text=self.text.take(order),
            lines=self.lines[rows],
            width=len(rows),
            numeric=None if self.numeric is None else self.numeric[order],
            percent_format=None if self.percent_format is None else self.percent_format[order],
            transposed=True,
        )
