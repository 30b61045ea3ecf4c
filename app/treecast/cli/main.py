"""The entry point. Commands import what they need when they run, so that `--help` is quick."""

import sys

import typer

from treecast.cli import keys, serving
from treecast.errors import TreecastError

app = typer.Typer(
    help="Forecasts from a tree of signals, with intervals that hold.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback's local variables would show keys and passwords.
    pretty_exceptions_enable=False,
)
app.add_typer(serving.app)
app.add_typer(keys.app, name="keys", rich_help_panel=serving.PANEL)


def main() -> None:
    try:
        app()
    except TreecastError as error:
        print(f"treecast: {error.detail}", file=sys.stderr)
        sys.exit(1)
