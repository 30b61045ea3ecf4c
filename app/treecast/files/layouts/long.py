"""A row per observation, with the series named in one column or several."""

import numpy as np
import pyarrow.compute as pc

from treecast.core.arrays import Ints
from treecast.files import words
from treecast.files.cells import Cells, distinct, filled, matches
from treecast.files.layouts.naming import series_ids
from treecast.files.layouts.source import Source
from treecast.files.limits import MAX_SERIES, check_limit
from treecast.files.series import Observed, as_series, group_rows, read_ids
from treecast.files.types import SeriesRows
from treecast.files.values.date_forms import spelt_as_dates
from treecast.files.values.number_forms import missing_like

_MAX_KEYS = 30


def find_keys(source: Source) -> list[int]:
    """The columns that say which series a row belongs to; none in a wide table."""
    if source.grid.transposed or len(source.date_columns) > 1:
        return []
    if named := source.headed(words.SERIES):
        return named[:1]
    named = source.headed(words.IDENTIFIER) or source.headed(words.NAME)
    groups = _codes(source, source.date_columns[0])
    for column in source.headed(words.AVAILABLE_AT, range(source.grid.width)):
        groups = _refine(groups, _codes(source, column))
    # One date given twice is a fault for the store to name, not a second series.
    repeats = groups.max() + 1 <= 0.75 * len(groups)
    for column in named:
        if missing_like(source.cells(column).text).all():
            continue
        codes = _codes(source, column)
        if source.holding_numbers([column]) and (not repeats or codes.max() + 1 == len(codes)):
            continue
        if not repeats or _refine(groups, codes).max() + 1 > 0.75 * len(groups):
            return [column]
    if not repeats:
        return []

    values = source.headed(words.VALUE) or [source.grid.width]
    columns = [
        column
        for column in source.columns
        if column < values[0]
        and not words.REMARK.search(source.folded[column])
        and source.folded[column] not in words.CALENDAR
    ]
    numeric = source.holding_numbers(columns)
    keys = []
    for column in [c for c in columns if c not in numeric][:_MAX_KEYS]:
        text = source.grid.block(source.sample, [column])
        if not filled(text).any() or spelt_as_dates(text).any():
            continue
        refined = _refine(groups, _codes(source, column))
        # A code that is the same throughout still tells this file's series from another's.
        if refined.max() > groups.max() or matches(text, r"[A-Z\d_]{1,16}").all():
            keys.append(column)
            groups = refined
    return keys if groups.max() > _codes(source, source.date_columns[0]).max() else []


def read_long(source: Source, keys: list[int]) -> list[SeriesRows]:
    source.used.update(keys)
    names, codes = read_ids(_key_cells(source, keys))
    rows = source.rows
    value_columns = _value_columns(source, keys)
    columns, wanted = _asked_for(source, keys, names)
    columns = columns or value_columns
    if wanted:
        kept = np.isin(codes, wanted)
        rows, codes = rows[kept], np.searchsorted(wanted, codes[kept])
        names = [names[code] for code in wanted]
    check_limit(len(names) * len(columns), MAX_SERIES, "series")

    headers = source.header.names
    main = _main_column(source, keys, value_columns)
    suffixes = [f"_{headers[c]}" if c != main and headers[c] else "" for c in columns]
    full_names = [name + suffix for name in names for suffix in suffixes]
    plain = suffixes == [""] and source.options.series is None
    ids = iter(names if plain else series_ids(full_names, source.options.series))
    dated, numbers = source.dates(source.date_columns[0], rows), source.numbers(columns, rows)
    lines, available_at = source.grid.lines[rows], source.available_at(rows)
    observed = [
        Observed(dated, values, lines, available_at, retracted, percent)
        for values, retracted, percent in zip(
            numbers.values, numbers.retracted, numbers.percent, strict=True
        )
    ]
    return [
        as_series(next(ids), headers[column], all_rows.take(own), source.options.frequency)
        for own in group_rows(codes, len(names))
        for column, all_rows in zip(columns, observed, strict=True)
    ]


def _codes(source: Source, column: int) -> Ints:
    return distinct(source.cells(column).text)[1].astype(np.int64)


def _refine(groups: Ints, codes: Ints) -> Ints:
    pairs = pc.dictionary_encode(groups * (codes.max() + 1) + codes)
    return np.asarray(pairs.indices.to_numpy(), dtype=np.int64)


def _key_cells(source: Source, keys: list[int]) -> Cells:
    cells = [source.cells(key) for key in keys]
    return Cells(pc.binary_join_element_wise(*(c.text for c in cells), "_"), cells[0].place)


def _value_columns(source: Source, keys: list[int]) -> list[int]:
    named = source.headed(words.VALUE)
    return (len(named) > 1 and source.holding_numbers(named)) or named or source.value_columns(keys)


def _asked_for(source: Source, keys: list[int], names: list[str]) -> tuple[list[int], list[int]]:
    """The columns, and the series, that `column` names."""
    others = [column for column in source.columns if column not in keys]
    columns: set[int] = set()
    series: set[int] = set()
    for wanted in source.options.columns:
        if found := source.header.find(wanted, others):
            columns.update(found)
        elif found := [n for n, name in enumerate(names) if words.fold(name) == words.fold(wanted)]:
            series.update(found)
        else:
            raise source.header.no_such(wanted, others)
    return sorted(columns), sorted(series)


def _main_column(source: Source, keys: list[int], columns: list[int]) -> int | None:
    """The column that is stored under the series' bare name."""
    if len(columns) > 1 or not source.headed(words.SERIES, keys):
        columns = source.headed(words.MAIN_FIELD, columns)
    return columns[0] if len(columns) == 1 else None
