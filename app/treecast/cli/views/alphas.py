"""Alphas, and the sources that made them."""

from collections.abc import Sequence

from rich.console import Console

from treecast.cli.views.layout import facts, number, percent, show_table, show_warnings, span
from treecast.contract.alphas import Alphas, EstimatedAlphas, GeneralAlphas


def show_alphas(console: Console, alphas: Alphas) -> None:
    rows = [(each.name, number(each.ic), number(each.adjusted_ic)) for each in alphas.sources]
    _show(console, alphas, ["Source", ">IC", ">Adjusted IC"], rows)


def show_estimated_alphas(console: Console, alphas: EstimatedAlphas) -> None:
    headers = ["Source", ">Sample IC", ">95% interval", ">Shrunk IC", ">Adjusted IC", ">Score"]
    rows = [
        (
            each.name,
            number(each.sample_ic),
            span(each.ic_interval),
            *map(number, (each.ic, each.adjusted_ic, each.score)),
        )
        for each in alphas.sources
    ]
    console.print(facts([("Origin", alphas.origin), ("Horizon", alphas.horizon)]))
    console.print()
    _show(console, alphas, headers, rows)


def show_general_alphas(console: Console, alphas: GeneralAlphas) -> None:
    rows = [
        (asset, number(alpha, "+.6g"), "  ".join(number(each, "+.4g") for each in weights))
        for asset, (alpha, weights) in enumerate(zip(alphas.alphas, alphas.weights, strict=True), 1)
    ]
    show_table(console, [">Asset", ">Alpha", "Weights"], rows)


def _show(
    console: Console,
    alphas: Alphas | EstimatedAlphas,
    source_headers: list[str],
    sources: Sequence[Sequence[object]],
) -> None:
    assets = [
        (
            each.id,
            percent(each.alpha),
            percent(each.expected_return),
            number(each.posterior_volatility, ".2%"),
        )
        for each in alphas.assets
    ]
    show_table(console, ["Asset", ">Alpha", ">Expected return", ">Posterior volatility"], assets)
    console.print()
    show_table(console, source_headers, sources)
    console.print()
    console.print(facts([("Combined IC", number(alphas.combined_ic, ".3f"))]))
    show_warnings(console, alphas.warnings)
