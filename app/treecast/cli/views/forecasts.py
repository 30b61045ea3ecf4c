"""A forecast, its fan and its tree."""

from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import (
    counted,
    facts,
    number,
    percent,
    plain,
    span,
    table,
    verdict,
    warning,
)
from treecast.contract.forecasts import Forecast, Interval, Skill, Subject


def show_forecast(console: Console, forecast: Forecast) -> None:
    console.print(_heading(forecast), end="\n\n")
    estimate = Text.assemble(
        (percent(forecast.estimate), "bold"), f"  (naive {percent(forecast.alpha.naive)})"
    )
    quantiles = (f"{level}: {percent(value)}" for level, value in forecast.quantiles.items())
    lines: list[tuple[str, object]] = [
        ("Estimate", estimate),
        (
            f"{forecast.interval.coverage * 100:g}% interval",
            plain(_bounds(forecast.interval), "bold"),
        ),
        ("Chance of a rise", percent(forecast.probability_up, ".0%")),
        ("Quantiles", "   ".join(quantiles)),
        ("Attachment", forecast.attachment),
        *_record(forecast.skill),
    ]
    console.print(facts([*lines, ("Id", forecast.id)] if forecast.id else lines))
    if forecast.levels:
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
        console.print()
        console.print(table(headers, rows))
    _show_warnings(console, forecast)


def _heading(subject: Subject) -> Text:
    return Text.assemble(
        plain(subject.model, "bold"),
        plain(f": the return of {subject.target} over {counted(subject.horizon, 'row')}"),
        f" after {subject.origin}  ",
        ("STALE", "bold red") if subject.stale else ("fresh", "green"),
    )


def _bounds(interval: Interval) -> str:
    return span((interval.lower, interval.upper), "+.2%")


def _record(skill: Skill) -> list[tuple[str, object]]:
    record = (
        f"{counted(skill.forecasts, 'forecast')}; "
        f"IC {number(skill.ic)} ({span(skill.ic_interval)}); "
        f"90% intervals covered {percent(skill.coverage, '.1%')}"
    )
    judged = Text.assemble(verdict(skill.verdict), "  ", plain(skill.reason or ""))
    return [("Record", record), ("Verdict", judged)]


def _show_warnings(console: Console, subject: Subject) -> None:
    if subject.warnings:
        console.print()
    for notice in subject.warnings:
        console.print(warning(notice))
