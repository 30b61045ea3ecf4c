"""What a backtest or a search found."""

from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import (
    counted,
    facts,
    judgement,
    number,
    plain,
    show_table,
    show_warnings,
    span,
    verdict,
)
from treecast.cli.views.models import recipe
from treecast.contract.backtests import Backtest, HorizonResult, IcFigures, PaperProtocol
from treecast.contract.base import Notice
from treecast.contract.searches import Search


def show_backtest(console: Console, backtest: Backtest) -> None:
    name = plain(backtest.model or "An unsaved model", "bold")
    console.print(Text.assemble(name, plain(f": backtest {backtest.id}")))
    for result in backtest.results or []:
        console.print()
        _show_horizon(console, result)
    if backtest.paper_protocol:
        console.print()
        _show_protocol(console, backtest.paper_protocol)
    warnings = list(backtest.warnings or [])
    if backtest.without_vintages:
        names = ", ".join(backtest.without_vintages)
        message = f"Past values of {names} may be better than what was known at the time."
        warnings.append(Notice(code="without_vintages", message=message))
    show_warnings(console, warnings)


def show_search(console: Console, search: Search) -> None:
    heading = (
        f": {counted(search.tried or 0, 'signal')} tried, "
        f"and the fittest judged on the rows from {search.holdout_from}"
    )
    console.print(Text.assemble(plain(search.request.target, "bold"), heading), end="\n\n")
    rows = [
        (
            verdict(each.verdict),
            number(each.holdout_ic),
            span(each.holdout_ic_interval),
            number(each.search_ic),
            f"{each.direction:+}",
            recipe(each.signal),
        )
        for each in search.candidates
    ]
    headers = ["Verdict", ">IC", ">Its interval", ">Bred IC", ">Sign", "Signal"]
    show_table(console, headers, rows, "It found no candidate.")


def _show_horizon(console: Console, result: HorizonResult) -> None:
    scored = f": {counted(result.forecasts, 'forecast')}"
    console.print(Text.assemble((f"Horizon {result.horizon}", "bold"), scored))
    console.print(facts([("Verdict", judgement(result.verdict, result.reason))]))
    rows = [
        (
            plain("model", "bold"),
            *_direction(result),
            _share(result.coverage),
            _gain(result.crps_skill),
        )
    ]
    rows += [
        (plain(f"  level {each.level}"), *_direction(each), _share(each.coverage), "")
        for each in result.levels
    ]
    rows += [
        (plain(name), "", "", "", _share(each.coverage), _gain(each.crps_skill))
        for name, each in result.baselines.items()
    ]
    if delayed := result.controls.delayed:
        rows.append((plain("a row later"), *_direction(delayed), "", ""))
    if shuffled := result.controls.shuffled:
        chance = f"p = {shuffled.p_value:.2f}"
        rows.append((plain(f"shuffled ×{shuffled.runs}"), number(shuffled.ic), chance, "", "", ""))
    show_table(console, ["", ">IC", ">95% interval", ">R²", ">Coverage", ">CRPS skill"], rows)


def _show_protocol(console: Console, protocol: PaperProtocol) -> None:
    scored = f" over {counted(protocol.months, 'month')}: only the last column can show skill"
    console.print(Text.assemble(("The paper's protocol", "bold"), scored))
    rows = [
        (each.level, *map(number, (each.ic, each.shuffled_ic, each.start_of_month_ic)))
        for each in protocol.levels
    ]
    show_table(console, [">Level", ">IC", ">On shuffled returns", ">At the month's start"], rows)


def _direction(figures: IcFigures | HorizonResult) -> tuple[str, str, str]:
    return number(figures.ic), span(figures.ic_interval), _gain(figures.r2)


def _share(value: float | None) -> str:
    return number(value, ".1%")


def _gain(value: float | None) -> str:
    return number(value, "+.2%")
