"""The bytes of a file as series: its format, then its table, then that table's layout."""

import re
from dataclasses import replace

import numpy as np

from treecast.contract.files import Layout
from treecast.errors import InvalidInput
from treecast.files.formats.workbook import Sheet, read_sheet
from treecast.files.layouts.calendar import find_periods, read_calendar
from treecast.files.layouts.long import find_keys, read_long
from treecast.files.layouts.source import Source
from treecast.files.layouts.vintages import find_releases, read_vintages
from treecast.files.layouts.wide import read_wide
from treecast.files.reporting import report
from treecast.files.structure.axes import Axis, NoTable, find_axis
from treecast.files.structure.headers import Header, read_header
from treecast.files.structure.tables import Table, find_tables
from treecast.files.types import Reading, ReadOptions, SeriesRows

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1"
_SHEETS_TRIED = 5
_OTHER_FORMATS = {
    "compressed": re.compile(rb"\x1f\x8b|BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd"),
    "a PDF": re.compile(rb"%PDF"),
    "a web page or XML": re.compile(rb"(?i)(\xef\xbb\xbf)?\s{0,99}<(!doctype|html|\?xml|table)"),
    "neither a table nor valid JSON": re.compile(rb'(?s).{0,200}\{\s{0,99}"observations"\s?:'),
}


def read_file(content: bytes, options: ReadOptions) -> Reading:
    """Raises InvalidInput for what cannot be read beyond doubt, and TooLarge past a limit."""
    axis, sheet = _open(content, options)
    tables = find_tables(axis)
    number = options.table or 1
    if not 1 <= number <= len(tables):
        raise InvalidInput.of("table", f"there is no table {number}: the file has {len(tables)}.")
    table = tables[number - 1]
    header = read_header(axis, table)
    # What the first title says, such as how a missing value is marked, holds for every table.
    header = replace(header, remarks=header.remarks + [row.label for row in tables[0].head])
    _refuse_strays(axis, table, header)
    source = Source(axis.grid, table.rows, axis.columns, header, options)
    layout, series = _read_layout(source)
    return Reading(series, report(source, layout, series, tables, number, sheet))


def _open(content: bytes, options: ReadOptions) -> tuple[Axis, Sheet | None]:
    if options.delimiter and content.startswith((*_WORKBOOKS, _PARQUET)):
        raise InvalidInput.of("delimiter", "the file is not a CSV. Leave `delimiter` out.")
    if content.startswith(_WORKBOOKS):
        return _open_workbook(content, options)
    if options.sheet is not None:
        raise InvalidInput.of("sheet", "the file is not a workbook. Leave `sheet` out.")
    if not content or content.isspace():
        raise InvalidInput("The file is empty.")
    for name, start in _OTHER_FORMATS.items():
        if start.match(content):
            raise InvalidInput(f"The file is {name}. Send CSV, Excel, Parquet or JSON.")
    # Each format's libraries load with its first file.
    if content.startswith(_PARQUET):
        from treecast.files.formats.parquet import read_parquet

        grid = read_parquet(content)
    else:
        from treecast.files.formats.delimited import read_delimited

        grid = read_delimited(content, options.delimiter)
    return find_axis(grid, options.date_column), None


def _open_workbook(content: bytes, options: ReadOptions) -> tuple[Axis, Sheet]:
    """The sheet asked for, or else the first that has dates: notes often come before it."""
    sheet = read_sheet(content, 0 if options.sheet is None else options.sheet)
    sheets = 1 if options.sheet is not None else min(len(sheet.others) + 1, _SHEETS_TRIED)
    refusals = []
    for position in range(sheets):
        sheet = read_sheet(content, position) if position else sheet
        try:
            return find_axis(sheet.grid, options.date_column), sheet
        except NoTable as refusal:
            refusals.append(refusal)
    way_out = " Name another sheet with `sheet`." if sheet.others else ""
    raise InvalidInput(refusals[0].detail + way_out, refusals[0].errors)


def _refuse_strays(axis: Axis, table: Table, header: Header) -> None:
    grid, names = axis.grid, header.names
    if strays := header.strays + table.strays:
        raise grid.cells(np.array(strays), axis.columns[:1], names).refusal(
            range(len(strays)),
            "is not a date, and its row is among the data. Correct it, or remove the row.",
        )
    if grid.format == "csv" and any(names) and not grid.transposed:
        last = max(column for column, name in enumerate(names) if name)
        beyond = range(max(last, *axis.columns) + 1, grid.width)
        grid.cells(table.rows, beyond).refuse(
            grid.filled()[beyond.start :, table.rows].ravel(),
            "has no header: the row has too many cells. "
            f"Put quotes around any value that holds {grid.delimiter!r}, or pass `delimiter`.",
        )


def _read_layout(source: Source) -> tuple[Layout, list[SeriesRows]]:
    if keys := find_keys(source):
        return "long", read_long(source, keys)
    if periods := find_periods(source):
        return "calendar", read_calendar(source, periods)
    columns = source.value_columns()
    if releases := find_releases(source, columns):
        return "vintages", read_vintages(source, releases)
    return "across" if source.grid.transposed else "wide", read_wide(source, columns)
