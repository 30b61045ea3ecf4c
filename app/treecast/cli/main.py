"""The entry point. Commands import what they need when they run, so that `--help` is quick."""

import sys
from typing import Annotated

import typer

from treecast.cli import keys, serving
from treecast.cli.commands import alphas, forecasts, ingest, jobs, models, series, stores
from treecast.cli.commands.options import DATA, FORECASTS
from treecast.cli.exits import Exit, exit_code
from treecast.errors import TreecastError

app = typer.Typer(
    help="Forecasts from a tree of signals, with intervals that hold.",
    epilog="Unless a command runs the service, it calls a server: set TREECAST_URL to its "
    "address, and TREECAST_API_KEY to your key.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables would show keys and passwords.
    pretty_exceptions_enable=False,
)
app.add_typer(serving.app)
app.add_typer(keys.app, name="keys", rich_help_panel=serving.PANEL)
app.add_typer(ingest.app)
app.add_typer(series.app, name="series", rich_help_panel=DATA)
app.add_typer(stores.app)
app.add_typer(models.app, name="models", rich_help_panel=FORECASTS)
app.add_typer(forecasts.app)
app.add_typer(jobs.app)
app.add_typer(alphas.app)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"treecast {version('treecast')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    try:
        app()
    except (TreecastError, OSError) as error:
        from treecast.cli.terminal import report

        report(error)
        sys.exit(exit_code(error) if isinstance(error, TreecastError) else Exit.REFUSED)
