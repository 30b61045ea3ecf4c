"""Questions put to many cells of text at once, and the refusal of some of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.core.arrays import Bools, Ints
from treecast.errors import InvalidInput

MAX_ERRORS = 20


@dataclass(frozen=True)
class Cells:
    """Text without nulls, and where a person finds each piece of it."""

    text: pa.Array
    place: Callable[[int], tuple[int, str]]
    """The row and the column of the cell at an index."""

    def refuse(self, bad: Bools, problem: str) -> None:
        """Raise if any cell is `bad`. `problem` goes on from the cell's text."""
        if bad.any():
            raise self.refusal(np.flatnonzero(bad), problem)

    def refusal(self, indices: Ints | Sequence[int], problem: str) -> InvalidInput:
        errors = []
        for index in indices[:MAX_ERRORS]:
            row, column = self.place(int(index))
            message = f"{quote(self.text[int(index)].as_py())} {problem}"
            errors.append({"row": row, "column": column, "message": message})
        first = errors[0]
        detail = f"Row {first['row']}, column {quote(str(first['column']))}: {first['message']}"
        if len(indices) > 1:
            detail += f" The same goes for {len(indices) - 1:,} more."
        return InvalidInput(detail, errors)


def row_refusal(row: int, message: str) -> InvalidInput:
    return InvalidInput(f"Row {row}: {message}", [{"row": row, "message": message}])


def quote(text: str) -> str:
    return repr(text if len(text) <= 60 else text[:60] + "…")


def listing(names: Sequence[str]) -> str:
    more = f" and {len(names) - 12:,} more" if len(names) > 12 else ""
    return ", ".join(map(quote, names[:12])) + more


def as_bools(mask: pa.Array) -> Bools:
    return np.asarray(mask.to_numpy(zero_copy_only=False), dtype=bool)


def matches(text: pa.Array, pattern: str) -> Bools:
    """Whether the whole of each cell fits the pattern."""
    if not len(text):
        return np.zeros(0, dtype=bool)
    return as_bools(pc.match_substring_regex(text, f"^(?:{pattern})$"))


def filled(text: pa.Array) -> Bools:
    return np.asarray(pc.binary_length(text).to_numpy() > 0)


def as_ints(digits: pa.Array) -> Ints:
    """An empty cell is 0."""
    return np.array(pc.ascii_lpad(digits, 1, "0").cast(pa.int64()).to_numpy())


def distinct(text: pa.Array) -> tuple[pa.Array, Ints]:
    """The different texts in order of first appearance, and each cell's index among them."""
    encoded = text.dictionary_encode()
    return encoded.dictionary, encoded.indices.to_numpy()
