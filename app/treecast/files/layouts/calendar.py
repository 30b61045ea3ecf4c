"""One series with a row per year, and a column per month or quarter."""

import numpy as np

from treecast.files.cells import matches
from treecast.files.layouts.naming import series_ids
from treecast.files.layouts.source import Source
from treecast.files.series import Observed, as_series
from treecast.files.types import SeriesRows
from treecast.files.values.date_forms import MONTHS
from treecast.files.values.dates import SPELLINGS, DateColumn

_QUARTERS = {f"{word}{n}": 3 * n for word in ("q", "qtr") for n in (1, 2, 3, 4)}


def find_periods(source: Source) -> dict[int, int]:
    """By column, the month in which its period ends. Nothing, unless they make up a year."""
    for names, count in ((MONTHS, 12), (_QUARTERS, 4)):
        periods = {c: names[source.folded[c]] for c in source.columns if source.folded[c] in names}
        if len(periods) == len(set(periods.values())) == count and not source.options.columns:
            years = matches(source.cells(source.date_columns[0]).text, r"\d{4}")
            return periods if years.all() else {}
    return {}


def read_calendar(source: Source, periods: dict[int, int]) -> list[SeriesRows]:
    (id,) = series_ids([""], source.options.series)
    years = source.dates(source.date_columns[0], source.rows).dates.astype("datetime64[Y]")
    months = np.array(list(periods.values()), dtype="timedelta64[M]")
    ends = (years[:, None] + months).astype("datetime64[D]").ravel() - 1
    spelling = SPELLINGS.index("monthly" if len(periods) == 12 else "quarterly")
    numbers = source.numbers(list(periods), source.rows)
    observed = Observed(
        DateColumn(ends, np.full(len(ends), spelling)),
        numbers.values.T.ravel(),
        np.repeat(source.grid.lines[source.rows], len(periods)),
        percent=numbers.percent.T.ravel(),
    )
    headers = [source.header.names[column] for column in periods]
    return [as_series(id, f"{headers[0]} to {headers[-1]}", observed)]
