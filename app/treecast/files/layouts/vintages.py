"""A column per release of a series, as in GDP_20200130 or OUTPUT65Q4."""

import re

import numpy as np
import pyarrow as pa

from treecast.core.arrays import Instants
from treecast.files import words
from treecast.files.cells import Cells
from treecast.files.layouts.naming import series_ids
from treecast.files.layouts.source import Source
from treecast.files.series import Observed, as_series
from treecast.files.types import SeriesRows
from treecast.files.values.instants import read_instants

_BY_DAY = re.compile(r"(|.*?\D)[_ ]?((?:19|20)\d\d)-?([01]\d)-?([0-3]\d)")
_BY_PERIOD = re.compile(r"([A-Za-z]\w*?)(\d\d)(Q[1-4]|M(?:0?[1-9]|1[0-2]))")

Releases = dict[int, tuple[str, str]]
"""By column, the series' name and the day or period of the release."""


def find_releases(source: Source, columns: list[int]) -> Releases:
    """Nothing, unless every column is a release."""
    releases = {}
    for column in columns:
        name = source.header.names[column]
        if found := _BY_DAY.fullmatch(name):
            releases[column] = (found[1].rstrip("_ -"), "-".join(found.groups()[1:]))
        elif (found := _BY_PERIOD.fullmatch(name)) and len(columns) > 1:
            century = "19" if found[2] >= "60" else "20"
            releases[column] = (found[1], century + found[2] + found[3])
        else:
            return {}
    return releases


def read_vintages(source: Source, releases: Releases) -> list[SeriesRows]:
    stems: dict[str, list[int]] = {}
    for column in _asked_for(source, releases):
        stems.setdefault(releases[column][0], []).append(column)
    ids = series_ids(list(stems), source.options.series)
    dated = source.dates(source.date_columns[0], source.rows)
    series = []
    for id, (stem, columns) in zip(ids, stems.items(), strict=True):
        released = _released(source, releases, columns)
        numbers = source.numbers(columns, source.rows)
        held = np.flatnonzero(~np.isnan(numbers.values).all(axis=1))
        order = held[np.argsort(released[held], kind="stable")]
        values = numbers.values[order]
        before = np.vstack([np.full((1, len(source.rows)), np.nan), values])[:-1]
        news = ~np.isnan(values) & (values != before)
        # Where releases repeat what is unchanged, a blank is a value withdrawn: kept, it would
        # stand on an older base than its neighbours.
        withdrawn = np.isnan(values) & ~np.isnan(before) & (values == before).any()
        rows, release = np.nonzero((news | withdrawn).T)
        observed = Observed(
            dated.take(rows),
            values[release, rows],
            source.grid.lines[source.rows[rows]],
            released[order][release],
            withdrawn[release, rows],
            numbers.percent[order][release, rows],
        )
        series.append(as_series(id, stem, observed, source.options.frequency))
    return series


def _asked_for(source: Source, releases: Releases) -> list[int]:
    columns: set[int] = set()
    for wanted in source.options.columns:
        found = [c for c, (stem, _) in releases.items() if words.fold(stem) == words.fold(wanted)]
        found = found or source.header.find(wanted, list(releases))
        if not found:
            raise source.header.no_such(wanted, list(releases))
        columns.update(found)
    return sorted(columns or releases)


def _released(source: Source, releases: Releases, columns: list[int]) -> Instants:
    """The end of the day, month or quarter: the latest that the header allows."""
    row = int(source.grid.lines[source.rows[0] - 1])
    text = pa.array([releases[column][1] for column in columns])
    return read_instants(Cells(text, lambda index: (row, source.header.names[columns[index]])))
