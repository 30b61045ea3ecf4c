"""`treecast ingest`: upload files as they are."""

from pathlib import Path
from typing import Annotated

import typer

from treecast.cli.commands.connection import connect, write_problem
from treecast.cli.commands.options import DATA, FrequencyOption, Json, KindOption, Lag, UnitOption
from treecast.cli.exits import Exit, exit_code
from treecast.errors import TreecastError
from treecast.terms import DecimalMark, Delimiter, OnConflict

READING = "Reading the file"

app = typer.Typer()

Files = Annotated[
    list[Path],
    typer.Argument(
        exists=True,
        dir_okay=False,
        allow_dash=True,
        show_default=False,
        help="CSV, Excel, Parquet or JSON. A dash is standard input.",
    ),
]


def _reading(help: str, *names: str) -> object:
    return typer.Option(*names, help=help, rich_help_panel=READING, show_default=False)


@app.command(rich_help_panel=DATA)
def ingest(
    files: Files,
    kind: KindOption = None,
    frequency: FrequencyOption = None,
    unit: UnitOption = None,
    publication_lag_days: Lag = None,
    available_at: Annotated[
        str | None, typer.Option(metavar="WHEN", help="When these values became known.")
    ] = None,
    on_conflict: Annotated[
        OnConflict | None,
        typer.Option(help="A changed value is news (the default), or repairs a mistake."),
    ] = None,
    column: Annotated[list[str] | None, _reading("Take this column. Repeatable.")] = None,
    series: Annotated[str | None, _reading("Store a single column under this id.")] = None,
    date_column: Annotated[str | None, _reading("Where there are several.")] = None,
    sheet: Annotated[str | None, _reading("By name.")] = None,
    table: Annotated[int | None, _reading("Which of a file's tables, from 1.")] = None,
    day_first: Annotated[
        bool | None, _reading("For dates such as 03/04/2020.", "--day-first/--month-first")
    ] = None,
    decimal: Annotated[DecimalMark | None, _reading("For 1,234.")] = None,
    delimiter: Annotated[Delimiter | None, _reading("Of a CSV.")] = None,
    missing: Annotated[list[str] | None, _reading("Marks a missing value. Repeatable.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Store nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Upload files, and show how they were read. Each is stored whole or not at all."""
    from functools import partial

    from treecast.cli.documents import read_bytes
    from treecast.cli.terminal import progress_bar, report, show
    from treecast.cli.views.data import show_upload

    if series and len(files) > 1:
        message = "each file would revise the one before. Give one file at a time"
        raise typer.BadParameter(message, param_hint="--series")
    refused = False
    with connect(as_json) as client:
        for file in files:
            try:
                with progress_bar(file.name) as progress:
                    result = client.upload(
                        read_bytes(file),
                        progress=progress,
                        kind=kind,
                        frequency=frequency,
                        unit=unit,
                        publication_lag_days=publication_lag_days,
                        available_at=available_at,
                        on_conflict=on_conflict,
                        column=column,
                        series=series,
                        date_column=date_column,
                        sheet=sheet,
                        table=table,
                        day_first=day_first,
                        decimal=decimal,
                        delimiter=delimiter,
                        missing=missing,
                        dry_run=dry_run,
                    )
            except TreecastError as error:
                if exit_code(error) != Exit.REFUSED:
                    raise  # The next file would fare no better.
                refused = True
                report(error, about=str(file))
                if as_json:
                    write_problem(error)
            else:
                show(result, partial(show_upload, name=str(file)), as_json)
    if refused:
        raise typer.Exit(Exit.REFUSED)
