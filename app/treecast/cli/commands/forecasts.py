"""`treecast forecast`, `tree`, `watch` and `record`."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, TypeVar

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import (
    FORECASTS,
    AsOf,
    Coverage,
    Csv,
    End,
    Horizon,
    Json,
    Quantiles,
    Start,
    listed,
)
from treecast.cli.exits import Exit
from treecast.errors import Unavailable

T = TypeVar("T")

SHORT_WAIT = 10

app = typer.Typer()

Model = Annotated[str, typer.Argument(metavar="MODEL", show_default=False)]
Wait = Annotated[
    float | None,
    typer.Option(
        min=0,
        metavar="SECONDS",
        help="Fail unless the worker takes in new data within this time; 0 takes what there is. "
        f"By default, wait {SHORT_WAIT} seconds and then take what there is.",
    ),
]


@app.command(rich_help_panel=FORECASTS)
def forecast(
    model: Annotated[
        str | None, typer.Argument(metavar="MODEL", help="May be left out if there is only one.")
    ] = None,
    horizon: Horizon = None,
    coverage: Coverage = None,
    quantiles: Quantiles = None,
    as_of: AsOf = None,
    wait: Wait = None,
    what_if: Annotated[
        str | None, typer.Option(metavar="LIST", help="Signals' values, such as vix=45,oil=-0.1.")
    ] = None,
    require_fresh: Annotated[
        bool, typer.Option("--require-fresh", help=f"Exit with {Exit.STALE:d} if it is stale.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Show a model's forecast, with an interval per level and its own track record."""
    from treecast.cli.terminal import progress_bar, show
    from treecast.cli.views.forecasts import show_forecast
    from treecast.client.routes.forecasts import ForecastOptions

    signals = listed(what_if, _signal_value, "--what-if")
    options = ForecastOptions(
        horizon=horizon,
        coverage=coverage,
        quantiles=listed(quantiles, float, "--quantiles"),
        as_of=as_of,
    )
    with connect(as_json) as client, progress_bar("Forecasting"):
        if signals is None:
            reply = _awaited(partial(client.forecast, model, **options), wait)
        else:
            reply = client.scenario(model, dict(signals), **options)
    instead = "scenario" if signals is not None else "replay" if as_of else None
    show(reply, partial(show_forecast, instead=instead), as_json)
    if require_fresh and reply.stale:
        raise typer.Exit(Exit.STALE)


@app.command(rich_help_panel=FORECASTS)
def tree(model: Model, as_of: AsOf = None, wait: Wait = None, as_json: Json = False) -> None:
    """Draw a model's signal tree, and where its target is attached."""
    from treecast.cli.terminal import progress_bar, show
    from treecast.cli.views.trees import show_tree

    with connect(as_json) as client, progress_bar("Growing the tree"):
        reply = _awaited(partial(client.tree, model, as_of=as_of), wait)
    show(reply, partial(show_tree, instead="replay" if as_of else None), as_json)


@app.command(rich_help_panel=FORECASTS)
def watch(
    model: Model,
    horizon: Horizon = None,
    after: Annotated[
        str | None, typer.Option(metavar="ID", help="Start with what followed this forecast.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Print a line for the current forecast and for each new one, until interrupted."""
    from treecast.cli.terminal import show
    from treecast.cli.views.forecasts import show_forecast_line

    with connect(as_json) as client:
        for reply in client.stream(model, horizon=horizon, after=after):
            show(reply, show_forecast_line, as_json)


@app.command(rich_help_panel=FORECASTS)
def record(
    model: Annotated[str | None, typer.Argument(metavar="MODEL", help="By default all.")] = None,
    horizon: Horizon = None,
    start: Start = None,
    end: End = None,
    latest: Annotated[bool, typer.Option("--latest", help="Only the current ones.")] = False,
    as_csv: Csv = False,
    as_json: Json = False,
) -> None:
    """List published forecasts, with their outcomes once known."""
    from treecast.cli.terminal import show
    from treecast.cli.views.forecasts import show_record
    from treecast.client.routes.forecasts import RecordOptions
    from treecast.contract.record import RecordPage

    options = RecordOptions(horizon=horizon, start=start, end=end, latest=latest)
    with connect(as_json) as client:
        if as_csv:
            table = client.request("GET", "/forecasts", model=model, format="csv", **options)
            typer.echo(table.content, nl=False)
        else:
            rows = client.list_forecasts(model, **options)
            show(RecordPage(forecasts=rows, next=None), show_record, as_json)


def _awaited(read: Callable[..., T], wait: float | None) -> T:
    from treecast.cli.terminal import say
    from treecast.client import Unreachable

    if wait is not None:
        return read(wait=wait or None)
    try:
        return read(wait=SHORT_WAIT)
    except Unreachable:
        raise
    except Unavailable:
        say("treecast: the worker has not caught up. Is one running? --wait gives it longer.")
        return read()


def _signal_value(item: str) -> tuple[str, float]:
    name, equals, value = item.partition("=")
    if not equals:
        raise ValueError("write each as NAME=VALUE")
    return name, float(value)
