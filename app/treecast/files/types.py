"""What a caller asks of a file, and what it gets."""

from dataclasses import dataclass

from treecast.contract.files import FileReport
from treecast.core.arrays import Bools, Dates, Floats, Instants, Ints
from treecast.terms import DecimalMark, Delimiter, Frequency


@dataclass(frozen=True)
class ReadOptions:
    """The query parameters of an upload that bear on reading it."""

    columns: tuple[str, ...] = ()
    series: str | None = None
    sheet: str | None = None
    table: int | None = None
    day_first: bool | None = None
    missing: tuple[str, ...] = ()
    decimal: DecimalMark | None = None
    delimiter: Delimiter | None = None
    date_column: str | None = None
    frequency: Frequency | None = None
    """Which rows to take where one series has, say, both quarters and years."""


@dataclass(frozen=True)
class SeriesRows:
    """One series' rows in file order, those with a missing value included."""

    id: str
    column: str
    """The header as written."""
    dates: Dates
    """As written; a month, quarter or year is its last day."""
    values: Floats
    """NaN where missing or retracted."""
    lines: Ints
    """The line or row that an editor shows."""
    available_at: Instants | None = None
    """NaT where a row gives none."""
    retracted: Bools | None = None
    frequency_hint: Frequency | None = None
    """Set when the dates' spelling settles it: 2020Q1, 202003, 2020-03."""
    percent: bool = False
    """Its cells carried % signs."""
    percent_format: bool = False
    """A workbook shows its cells as percentages, so they hold decimals."""


@dataclass(frozen=True)
class Reading:
    series: list[SeriesRows]
    report: FileReport
