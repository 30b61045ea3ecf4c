"""Columns of text as numbers. Each column's decimal mark is settled by all its cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.core.arrays import Bools, Floats, Ints
from treecast.files.cells import Cells, as_bools, filled, matches
from treecast.files.grid import Grid
from treecast.files.types import ReadOptions
from treecast.files.values import number_forms as forms
from treecast.terms import RETRACTED, DecimalMark

PERCENT_SIGN, PERCENT_FORMAT = 1, 2
_NO_NUMBER = "is not a number. Correct it, or if it marks a missing value, pass it as `missing`."
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class Numbers:
    """Each array has the shape (columns, rows)."""

    values: Floats
    percent: Ints
    """PERCENT_SIGN, PERCENT_FORMAT or 0."""
    retracted: Bools
    decimal: DecimalMark


@dataclass(frozen=True)
class _Digits:
    """Cells without their signs of currency, percent and scale."""

    text: pa.Array
    with_point: Bools
    """Whether the cell is a number if the decimal mark is a point."""
    with_comma: Bools
    marked: Bools
    """Whether it holds a point or a comma, and so depends on the decimal mark."""
    percent: Bools


def read_numbers(
    grid: Grid, rows: Ints, columns: Sequence[int], names: Sequence[str], options: ReadOptions
) -> Numbers:
    shape = (len(columns), len(rows))
    cells = grid.cells(rows, columns, names)
    text = cells.text
    if grid.transposed:
        text = pc.replace_substring_regex(text, forms.STATUS_FLAG, "")
    if options.missing:
        markers = pa.array([marker.strip() for marker in options.missing])
        text = pc.if_else(pc.is_in(text, markers), "", text)
    digits = _strip_signs(text)
    stored = grid.among(grid.numeric, rows, columns)

    numeric = digits.with_point | digits.with_comma
    others = np.flatnonzero(~numeric)
    retracted, unreadable = np.zeros((2, len(text)), dtype=bool)
    retracted[others] = matches(text.take(others), RETRACTED)
    unreadable[others] = ~forms.missing_like(text.take(others))
    cells.refuse(unreadable & ~retracted, _NO_NUMBER)

    if options.decimal:
        comma = np.full(len(columns), options.decimal == "comma")
    else:
        comma = _settle_marks(digits, stored, cells, grid, rows)
    comma = np.repeat(comma, len(rows)) & ~stored
    cells.refuse(
        numeric & ~np.where(comma, digits.with_comma, digits.with_point),
        f"does not fit decimal={options.decimal}."
        if options.decimal
        else "has another decimal mark than the rest of its column. Write them all one way.",
    )
    values = _convert(digits.text, numeric, comma)
    cells.refuse(np.isinf(values), "is too large a number.")
    for marker in options.missing:
        if matches(pa.array([marker]), r"-?\d+([.,]\d+)?")[0]:
            values[values == float(marker.replace(",", "."))] = np.nan
    percent = np.where(digits.percent, np.int8(PERCENT_SIGN), np.int8(0))
    percent[grid.among(grid.percent_format, rows, columns)] = PERCENT_FORMAT
    return Numbers(
        values.reshape(shape),
        percent.reshape(shape),
        retracted.reshape(shape),
        "comma" if comma.any() else "point",
    )


def _strip_signs(text: pa.Array) -> _Digits:
    with_point, with_comma = matches(text, forms.WITH_POINT), matches(text, forms.WITH_COMMA)
    percent = np.zeros(len(text), dtype=bool)
    rest = ~with_point & ~with_comma & filled(text)
    if rest.any():
        found = pc.extract_regex(text.filter(rest), f"^{forms.DECORATED}$")
        before, digits, scale, percent_sign, after = (
            pc.fill_null(part, "") for part in found.flatten()
        )
        signs = pc.binary_join_element_wise(before, "1", after, "")
        negative = matches(signs, r"\(1\)|[-−–]1|1[-−–]")
        # Any other pair of signs leaves a text that is no number.
        sign = pa.array(["?", "", "-"]).take(matches(signs, r"\+?1") + 2 * negative)
        powers = pa.array(forms.SCALES.values()).take(pc.index_in(scale, pa.array(forms.SCALES)))
        bare = pc.binary_join_element_wise(sign, digits, powers.fill_null(""), "")
        text = pc.replace_with_mask(text, pa.array(rest), bare)
        with_point[rest] = matches(bare, forms.WITH_POINT)
        with_comma[rest] = matches(bare, forms.WITH_COMMA)
        percent[rest] = filled(percent_sign)
    either = with_point & with_comma
    marked = with_point ^ with_comma
    marked[either] = matches(text.filter(either), ".*[.,].*")
    return _Digits(text, with_point, with_comma, marked, percent)


def _settle_marks(digits: _Digits, stored: Bools, cells: Cells, grid: Grid, rows: Ints) -> Bools:
    """Whether each column has a decimal comma. Only cells like 1.234 and 1,234 leave a doubt."""

    def count(mask: Bools) -> Ints:
        return np.asarray(mask.reshape(-1, len(rows)).sum(axis=1))

    marked = digits.marked & ~stored
    points, commas = count(marked & ~digits.with_comma), count(marked & ~digits.with_point)
    doubtful = marked & digits.with_point & digits.with_comma
    dotted = doubtful.copy()
    dotted[doubtful] = as_bools(pc.match_substring(digits.text.filter(doubtful), "."))
    comma = commas > points
    # One slip of 1,5 must not turn a column of 1.234 into thousands.
    outvoted = comma & (count(dotted) > 4 * commas)
    unsettled = ((points + commas == 0) & (count(doubtful) > 0)) | outvoted
    if unsettled.any():
        elsewhere = _mark_elsewhere(grid, rows)
        if elsewhere:
            comma = np.where(unsettled, elsewhere == "comma", comma)
            unsettled &= outvoted & (grid.delimiter != ";")
        elif not _is_continental(grid, rows):
            unsettled &= outvoted | (count(doubtful & ~dotted) > 0)
        cells.refuse(
            doubtful & np.repeat(unsettled, len(rows)),
            "has a decimal mark or a thousands separator, and the file does not settle which. "
            "Pass decimal=point or decimal=comma.",
        )
    return np.asarray(comma)


def _is_continental(grid: Grid, rows: Ints) -> bool:
    """Semicolons, and dates such as 31.01.2024, come from where 1.234 is over a thousand."""
    dotted_dates = matches(grid.block(rows[:1]), r"\d\d?\.\d\d?\.\d\d(\d\d)?( .*)?")
    return grid.delimiter == ";" or bool(dotted_dates.any())


def _mark_elsewhere(grid: Grid, rows: Ints) -> DecimalMark | None:
    """The mark on which the table's other cells agree."""
    rows = rows[:: len(rows) // _SAMPLE_ROWS + 1]
    digits = _strip_signs(grid.block(rows))
    marked = digits.marked & ~grid.among(grid.numeric, rows, range(grid.width))
    # 2020.01 and 01.2020 are months, whatever the decimal mark.
    marked &= ~matches(digits.text, r"\d{4}\.\d\d?|\d\d\.\d{4}")
    point, comma = (marked & ~digits.with_comma).any(), (marked & ~digits.with_point).any()
    return None if point == comma else "point" if point else "comma"


def _convert(text: pa.Array, numeric: Bools, comma: Bools) -> Floats:
    values = np.full(len(text), np.nan)
    for mask, thousands, decimal in ((numeric & ~comma, ",", "."), (numeric & comma, ".", ",")):
        if not mask.any():
            continue
        part = text.filter(mask)
        held = part.buffers()[2].to_pybytes()
        for old, new in [*((mark, "") for mark in thousands + forms.SPACES), (decimal, ".")]:
            if old != new and old.encode() in held:
                part = pc.replace_substring(part, old, new)
        values[mask] = part.cast(pa.float64()).to_numpy()
    return values
