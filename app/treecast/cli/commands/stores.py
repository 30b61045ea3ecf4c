"""`treecast export` and `load`: carry one server's data and models to another."""

from pathlib import Path
from typing import Annotated

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import DATA

app = typer.Typer()


@app.command(rich_help_panel=DATA)
def export(
    folder: Annotated[Path, typer.Argument(file_okay=False, help="New, or empty.")],
) -> None:
    """Write every series, with all of its vintages, and every model to a folder."""
    from treecast.cli.terminal import progress_bar, say
    from treecast.cli.transfer import export_store

    with connect() as client, progress_bar("Exporting") as progress:
        contents = export_store(client, folder, progress)
    say(f"Exported {contents.summary} to {folder}.")


@app.command(rich_help_panel=DATA)
def load(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False, help="An export.")],
    resume: Annotated[
        bool, typer.Option("--resume", help="Go on although some of its ids exist already.")
    ] = False,
) -> None:
    """Load what `export` wrote, such as a trial on SQLite into a server on Postgres."""
    from treecast.cli.terminal import progress_bar, say
    from treecast.cli.transfer import load_store

    with connect() as client, progress_bar("Loading") as progress:
        contents = load_store(client, folder, resume, progress)
    say(f"Loaded {contents.summary}.")
