"""Numbers that only their column's header shows to be weeks, months or quarters."""

import pyarrow as pa
import pyarrow.compute as pc

from treecast.files import words
from treecast.files.cells import matches
from treecast.files.grid import Grid
from treecast.files.values.date_forms import MONTHS

_YEAR_AND_NUMBER = r"^(\d{4})[-:.]?(\d\d)$"
_NAMED_PERIOD = rf"(?i){'|'.join(MONTHS)}|q[1-4]"


def rest_of_date(grid: Grid, year_column: int, first_row: int, whole: set[int]) -> list[pa.Array]:
    """The columns that complete a column of years. Those in `whole` are dates by themselves."""
    headers = [words.fold(header) for header in grid.row(first_row - 1)]

    def column_of(names: frozenset[str]) -> pa.Array | None:
        found = (c for c, header in enumerate(headers) if header in names and c not in whole)
        return next(map(grid.column, found), None)

    def marked(column: pa.Array, letter: str) -> list[pa.Array]:
        return [pc.replace_substring_regex(column, r"^0?(\d\d?)$", rf"{letter}\1")]

    month, day = column_of(words.MONTH), column_of(words.DAY)
    if month is not None:
        return marked(month, "m") if day is None else [month, day]
    # A period may be a month or a quarter, which its numbers then settle.
    for names, letter in ((words.PERIOD, ""), (words.QUARTER, "q"), (words.WEEK, "w")):
        if (column := column_of(names)) is not None:
            return marked(column, letter)
    beside = year_column + 1
    if beside < grid.width and not headers[beside]:
        column = grid.column(beside)
        return [column] if matches(column[first_row : first_row + 1], _NAMED_PERIOD)[0] else []
    return []


def spelt_by_header(text: pa.Array, header: str) -> pa.Array:
    """Under `week` or `quarter`, 202402 is not February."""
    word = words.fold(header)
    if word in words.WEEK:
        return pc.replace_substring_regex(text, _YEAR_AND_NUMBER, r"\1w\2")
    # A quarter may also go by its first or its last month, but then none is 02.
    numbered = word in words.QUARTER and matches(text, r"\d{4}[-:.]?0[1-4]").all()
    if numbered and matches(text, ".*02").any():
        return pc.replace_substring_regex(text, _YEAR_AND_NUMBER, r"\1q\2")
    return text
