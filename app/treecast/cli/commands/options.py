"""The options and arguments that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from treecast.terms import Frequency, Kind, Unit

T = TypeVar("T")
Listing = Callable[[bool], None]

DATA, FORECASTS, RESEARCH = "Data", "Models and forecasts", "Research"

Json = Annotated[bool, typer.Option("--json", help="Print the API's reply.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print the API's CSV.")]
Id = Annotated[str, typer.Argument(metavar="ID", show_default=False)]
Document = Annotated[
    Path, typer.Argument(exists=True, dir_okay=False, allow_dash=True, help="JSON, or TOML.")
]
AsOf = Annotated[
    str | None,
    typer.Option(metavar="WHEN", help="Use what was known then: a date, or an instant."),
]
Start = Annotated[str | None, typer.Option("--from", metavar="DATE", help="Inclusive.")]
End = Annotated[str | None, typer.Option("--to", metavar="DATE", help="Inclusive.")]
Horizon = Annotated[int | None, typer.Option(help="In rows of the target.")]
Coverage = Annotated[float | None, typer.Option(help="Of the intervals: 0.9 by default.")]
Quantiles = Annotated[str | None, typer.Option(metavar="LIST", help="Such as 0.025,0.5,0.975.")]

KindOption = Annotated[
    Kind | None, typer.Option(metavar="KIND", help="indicator (the default), price or return.")
]
FrequencyOption = Annotated[
    Frequency | None,
    typer.Option(
        metavar="FREQUENCY",
        help="daily, weekly, monthly, quarterly or annual. By default, from the dates.",
    ),
]
UnitOption = Annotated[Unit | None, typer.Option(help="Of returns.")]
Lag = Annotated[int | None, typer.Option(help="Days that a period's value takes to come out.")]


def default_of(group: typer.Typer) -> Callable[[Listing], Listing]:
    """Makes a command the one that the group's bare name runs."""

    def register(command: Listing) -> Listing:
        @group.callback(invoke_without_command=True)
        def choose(context: typer.Context, as_json: Json = False) -> None:
            if context.invoked_subcommand is None:
                command(as_json)
            elif as_json:
                context.default_map = {context.invoked_subcommand: {"as_json": True}}

        return command

    return register


def listed(text: str | None, read: Callable[[str], T], option: str) -> list[T] | None:
    """The items of a list separated by commas."""
    if text is None:
        return None
    try:
        return [read(item.strip()) for item in text.split(",") if item.strip()]
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint=option) from None
