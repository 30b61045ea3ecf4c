"""`treecast backtest` and `search`: jobs that are watched to their end."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import (
    RESEARCH,
    AsOf,
    Coverage,
    End,
    Horizon,
    Json,
    Quantiles,
    Start,
    listed,
)
from treecast.terms import Baseline

if TYPE_CHECKING:
    from collections.abc import Callable

    from treecast.client import Client
    from treecast.client.routes.jobs import J

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def backtest(
    model: Annotated[
        str,
        typer.Argument(metavar="MODEL", help="An id, or a .json or .toml file to try unsaved."),
    ],
    start: Start = None,
    end: End = None,
    horizons: Annotated[str | None, typer.Option(metavar="LIST", help="Such as 1,21.")] = None,
    coverage: Coverage = None,
    quantiles: Quantiles = None,
    baselines: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Of historical, no_signals, level_0 and garch."),
    ] = None,
    shuffles: Annotated[int | None, typer.Option(help="Walks on shuffled returns.")] = None,
    delay_check: Annotated[
        bool | None, typer.Option(help="Walk again with the signals one row later.")
    ] = None,
    paper_protocol: Annotated[
        bool, typer.Option("--paper-protocol", help="Also score it as the paper does.")
    ] = False,
    as_of: AsOf = None,
    rows: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write each forecast to this CSV file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Score every forecast that a model would have made. Ctrl-C cancels it."""
    from treecast.cli.documents import SUFFIXES, read_document
    from treecast.cli.terminal import show
    from treecast.cli.views.jobs import show_backtest

    with connect(as_json) as client:
        started = client.start_backtest(
            read_document(Path(model)) if model.lower().endswith(SUFFIXES) else model,
            start=start,
            end=end,
            horizons=listed(horizons, int, "--horizons"),
            coverage=coverage,
            quantiles=listed(quantiles, float, "--quantiles"),
            baselines=cast(list[Baseline] | None, listed(baselines, str, "--baselines")),
            shuffles=shuffles,
            delay_check=delay_check,
            paper_protocol=paper_protocol,
            as_of=as_of,
        )
        done = _watch(client, started, "Backtesting", client.delete_backtest)
        show(done, show_backtest, as_json)
        if rows:
            table = client.request("GET", f"/backtests/{done.id}/forecasts", format="csv")
            rows.write_bytes(table.content)


@app.command(rich_help_panel=RESEARCH)
def search(
    target: Annotated[str, typer.Argument(metavar="TARGET", help="A price or a return.")],
    series: Annotated[
        list[str], typer.Argument(metavar="SERIES...", help="What signals may be made from.")
    ],
    horizon: Horizon = None,
    generations: int | None = None,
    population: int | None = None,
    seed: int | None = None,
    delay: Annotated[int | None, typer.Option(help="Shift the signals this many rows.")] = None,
    as_of: AsOf = None,
    as_json: Json = False,
) -> None:
    """Breed signals for a target, and judge them on held-out rows. Ctrl-C cancels it."""
    from treecast.cli.terminal import show
    from treecast.cli.views.jobs import show_search

    with connect(as_json) as client:
        started = client.start_search(
            target,
            series,
            horizon=horizon,
            generations=generations,
            population=population,
            seed=seed,
            delay=delay,
            as_of=as_of,
        )
        show(_watch(client, started, "Searching", client.delete_search), show_search, as_json)


def _watch(client: "Client", job: "J", label: str, cancel: "Callable[[str], None]") -> "J":
    from treecast.cli.terminal import progress_bar, say

    try:
        with progress_bar(label) as progress:
            return client.wait_for(job, progress=progress)
    except KeyboardInterrupt:
        cancel(job.id)
        say(f"Cancelled {job.id}.")
        raise
