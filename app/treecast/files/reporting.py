"""The account of how a file was read, with all that was left out."""

from treecast.contract.base import Notice
from treecast.contract.files import FileReport, Layout, TakenColumn
from treecast.files.cells import listing
from treecast.files.formats.workbook import Sheet
from treecast.files.layouts.source import Source
from treecast.files.structure.tables import Table
from treecast.files.types import SeriesRows

_MAX_LISTED = 1_000


def report(
    source: Source,
    layout: Layout,
    series: list[SeriesRows],
    tables: list[Table],
    number: int,
    sheet: Sheet | None,
) -> FileReport:
    grid, names = source.grid, source.header.names
    left = [name for column, name in enumerate(names) if name and column not in source.used]
    lines = grid.lines[sorted(source.used)[1:] if grid.transposed else source.rows]
    notes = source.notes
    if left and not source.options.columns:
        message = f"Not taken: {listing(left)}. Name a column with `column` to take it."
        notes.append(Notice(code="columns_left", message=message))
    if (summaries := tables[number - 1].summaries) and not grid.transposed:
        rows = ", ".join(map(str, grid.lines[summaries[:20]]))
        message = f"Rows of numbers without a date, below the data, were left out: {rows}."
        notes.append(Notice(code="rows_left", message=message))
    return FileReport(
        format=grid.format,
        layout=layout,
        delimiter=grid.delimiter,
        sheet=sheet.name if sheet else None,
        other_sheets=sheet.others if sheet else [],
        table=number,
        other_tables=[
            _describe(index, table, source)
            for index, table in enumerate(tables, 1)
            if index != number
        ],
        first_row=lines[0],
        last_row=lines[-1],
        date_column=names[source.date_columns[0]],
        date_order=source.date_order,
        decimal=source.decimal,
        columns_taken=[TakenColumn(column=s.column, series=s.id) for s in series[:_MAX_LISTED]],
        columns_left=left[:_MAX_LISTED],
        notes=notes,
    )


def _describe(number: int, table: Table, source: Source) -> str:
    first, last = source.grid.lines[table.rows[[0, -1]]]
    titles = [row.label for row in table.head if row.label and not row.has_words]
    title = f"{titles[-1][:80]}, " if titles else ""
    return f"{number}: {title}rows {first} to {last}"
