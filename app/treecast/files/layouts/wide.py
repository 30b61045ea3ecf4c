"""A column per series."""

import numpy as np

from treecast.core.arrays import Ints
from treecast.files import words
from treecast.files.layouts.naming import join_names, series_ids
from treecast.files.layouts.source import Source
from treecast.files.series import Observed, as_series
from treecast.files.types import SeriesRows
from treecast.files.values.number_forms import missing_like, number_like


def read_wide(source: Source, value_columns: list[int]) -> list[SeriesRows]:
    names = _names(source, value_columns)
    columns = _asked_for(source, names)
    if not columns and source.options.series is not None:
        columns = source.headed(words.VALUE - {"y"}, value_columns)
    columns = columns or value_columns
    names = {c: source.header.names[c] for c in columns} | names
    ids = series_ids([names[column] for column in columns], source.options.series)
    id_of = dict(zip(columns, ids, strict=True))

    series = {}
    owners = np.maximum(np.searchsorted(source.date_columns, columns) - 1, 0)
    for owner in np.unique(owners):
        date_column = source.date_columns[owner]
        own = np.compress(owners == owner, columns).tolist()
        rows = _rows_of(source, date_column, own)
        dated, numbers = source.dates(date_column, rows), source.numbers(own, rows)
        available_at = source.available_at(rows)
        for index, column in enumerate(own):
            observed = Observed(
                dated,
                numbers.values[index],
                source.grid.lines_of(rows, column),
                available_at,
                numbers.retracted[index],
                numbers.percent[index],
            )
            header = source.header.names[column]
            series[column] = as_series(id_of[column], header, observed, source.options.frequency)
    return [series[column] for column in sorted(series)]


def _names(source: Source, columns: list[int]) -> dict[int, str]:
    """They do not depend on which columns are taken."""
    parts = source.header.name_parts(columns)
    names = {column: join_names(parts[column], short=True) for column in columns}
    if len(set(names.values())) < len(names):
        return {column: join_names(parts[column], short=False) for column in columns}
    return names


def _asked_for(source: Source, names: dict[int, str]) -> list[int]:
    columns: list[int] = []
    for wanted in source.options.columns:
        found = source.header.find(wanted, source.columns)
        found = [column for column in found if column in names] or found
        found = found or [
            column
            for column, name in names.items()
            if words.fold(wanted) in map(words.fold, (name, name + source.header.names[column]))
        ]
        if not found:
            raise source.header.no_such(wanted, source.columns)
        columns += found
    return sorted(set(columns))


def _rows_of(source: Source, date_column: int, columns: list[int]) -> Ints:
    """Series that have dates of their own end on different rows."""
    rows, grid = source.rows, source.grid
    if len(source.date_columns) == 1:
        return rows
    has_value = number_like(grid.block(rows, columns)).reshape(len(columns), -1).any(axis=0)
    return rows[has_value | ~missing_like(grid.block(rows, [date_column]))]
