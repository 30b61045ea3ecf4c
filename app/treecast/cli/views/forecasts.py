"""A forecast, and the record of past ones."""

from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import (
    counted,
    facts,
    freshness,
    judgement,
    number,
    percent,
    plain,
    show_table,
    show_warnings,
    span,
)
from treecast.contract.forecasts import Forecast, Interval, Skill
from treecast.contract.record import RecordPage


def show_forecast(console: Console, forecast: Forecast, instead: str | None = None) -> None:
    subject = f": the return of {forecast.target} over {counted(forecast.horizon, 'row')}"
    heading = Text.assemble(plain(forecast.model, "bold"), plain(subject))
    heading += f" after {forecast.origin}  "
    console.print(heading + freshness(forecast.stale, instead), end="\n\n")
    naive = f"  (naive {percent(forecast.alpha.naive)})"
    quantiles = (f"{level}: {percent(value)}" for level, value in forecast.quantiles.items())
    lines: list[tuple[str, object]] = [
        ("Estimate", Text.assemble((percent(forecast.estimate), "bold"), naive)),
        (f"{forecast.interval.coverage * 100:g}% interval", _bounds(forecast.interval)),
        ("Chance of a rise", number(forecast.probability_up, ".0%")),
        ("Quantiles", "   ".join(quantiles)),
        *_record(forecast.skill),
    ]
    console.print(facts([*lines, ("Id", forecast.id)] if forecast.id else lines))
    console.print()
    headers = [">Level", "Signal", ">Value", ">Estimate", ">Lower", ">Upper", ">Outcomes"]
    rows = [
        (
            each.level,
            each.signal,
            number(each.value, ".4g"),
            *map(percent, (each.estimate, each.lower, each.upper)),
            "none" if each.fallback else number(each.observations, ",.0f"),
        )
        for each in forecast.levels
    ]
    show_table(console, headers, rows, "It rests on no signal.")
    show_warnings(console, forecast.warnings)


def show_forecast_line(console: Console, forecast: Forecast) -> None:
    start = plain(f"{forecast.id}  {forecast.origin}  {percent(forecast.estimate)}  ")
    console.print(start + _bounds(forecast.interval) + "  " + freshness(forecast.stale))


def show_record(console: Console, page: RecordPage) -> None:
    headers = ["Model", "Origin", ">Horizon", ">Estimate", ">Lower", ">Upper", ">Realized", ""]
    rows = [
        (
            each.model,
            each.origin,
            each.horizon,
            *map(percent, (each.estimate, each.lower, each.upper, each.realized)),
            freshness(each.stale, ""),
        )
        for each in page.forecasts
    ]
    show_table(console, headers, rows, "No forecast is on the record.")


def _bounds(interval: Interval) -> Text:
    return plain(f"{percent(interval.lower)} to {percent(interval.upper)}", "bold")


def _record(skill: Skill) -> list[tuple[str, object]]:
    covered = f"{number(skill.coverage, '.1%')} of {counted(skill.forecasts, 'outcome')}"
    return [
        ("Past intervals", f"held {covered}, of an intended 90%"),
        ("Past IC", f"{number(skill.ic)}  ({span(skill.ic_interval)})"),
        ("Verdict", judgement(skill.verdict, skill.reason)),
    ]
