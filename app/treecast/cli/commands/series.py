"""`treecast series`: what is stored."""

from typing import Annotated, Literal

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import (
    AsOf,
    Csv,
    End,
    FrequencyOption,
    Id,
    Json,
    KindOption,
    Lag,
    Start,
    UnitOption,
    default_of,
)

app = typer.Typer(help="List, read, define and delete series.")


@default_of(app)
@app.command("list")
def list_series(as_json: Json = False) -> None:
    """List the series, and which are late. This is the default."""
    from treecast.cli.terminal import show
    from treecast.cli.views.data import show_series_list
    from treecast.contract.series import SeriesList

    with connect(as_json) as client:
        show(SeriesList(series=client.list_series(), next=None), show_series_list, as_json)


@app.command("show")
def show_one(series: Id, as_json: Json = False) -> None:
    """Show a series' definition and extent."""
    from treecast.cli.terminal import show
    from treecast.cli.views.data import show_series

    with connect(as_json) as client:
        show(client.get_series(series), show_series, as_json)


@app.command()
def values(
    series: Annotated[list[str], typer.Argument(metavar="ID...", show_default=False)],
    as_of: AsOf = None,
    start: Start = None,
    end: End = None,
    vintages: Annotated[
        Literal["latest", "all"], typer.Option(help="`all` has every revision too.")
    ] = "latest",
    as_csv: Csv = False,
    as_json: Json = False,
) -> None:
    """Show stored values, and when each became known."""
    from treecast.cli.terminal import show
    from treecast.cli.views.data import show_observations
    from treecast.contract.observations import ObservationList

    with connect(as_json) as client:
        if as_csv:
            query = {"series": series, "as_of": as_of, "start": start, "end": end}
            table = client.request("GET", "/observations", vintages=vintages, format="csv", **query)
            typer.echo(table.content, nl=False)
            return
        rows = client.list_observations(
            series, as_of=as_of, start=start, end=end, vintages=vintages
        )
    show(ObservationList(observations=rows, next=None), show_observations, as_json)


@app.command("set")
def set_fields(
    series: Id,
    kind: KindOption = None,
    frequency: FrequencyOption = None,
    unit: UnitOption = None,
    publication_lag_days: Lag = None,
    as_json: Json = False,
) -> None:
    """Define a series, or change the fields given."""
    from treecast.cli.terminal import show
    from treecast.cli.views.data import show_series
    from treecast.client.calls import fields

    given = fields(
        kind=kind, frequency=frequency, unit=unit, publication_lag_days=publication_lag_days
    )
    with connect(as_json) as client:
        show(client.put_series(series, **given), show_series, as_json)


@app.command()
def retract(series: Id, date: Annotated[str, typer.Argument(metavar="DATE")]) -> None:
    """Withdraw one date's value from now on."""
    with connect() as client:
        client.retract(series, date)


@app.command()
def delete(series: Id) -> None:
    """Delete a series that no model reads, with all of its values."""
    with connect() as client:
        client.delete_series(series)
