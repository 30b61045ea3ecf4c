"""What each technique finds: in random data, in a planted relation, and in given data."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import TypeAdapter

from benchmarks.ratios import given_files
from benchmarks.search_findings import TRANSFORMS, haystack, history, search_in
from treecast.contract.techniques import ModelSignal
from treecast.core.evaluation.bootstrap import Correlation, correlation, information_coefficient
from treecast.core.signals.panel import Panel
from treecast.core.simulation.relations import INPUTS, relation_world
from treecast.core.simulation.world import daily_panel
from treecast.services.panels.techniques import TECHNIQUES, walk_forward

# Nothing was tuned on seeds from 1000 up.
SEEDS = range(1000, 1005)
ROWS = 4000
ON_INPUTS = ("varma", "kalman", "neural")


def model_signal(technique: str, **options: object) -> ModelSignal:
    return TypeAdapter(ModelSignal).validate_python(
        {"name": technique, "model": technique, **options}
    )


def plain_signal(technique: str, inputs: Sequence[str]) -> ModelSignal:
    """With no option, but for the inputs of a technique that is meant to have them."""
    return model_signal(technique, inputs=inputs if technique in ON_INPUTS else [])


def found_in(panel: Panel, technique: str) -> Correlation:
    """The column's IC with the next return or, for `garch`, with its size."""
    column = walk_forward(panel, plain_signal(technique, panel.names)).column({}).values
    outcomes = np.abs(panel.returns) if technique == "garch" else panel.returns
    return information_coefficient(column[:-1], outcomes[1:], 1, learnt=True)


def random_panel(seed: int) -> Panel:
    """Independent returns, beside random walks: the inputs that best feign a relation."""
    random = np.random.default_rng(seed)
    walks = random.standard_normal((ROWS, len(INPUTS))).cumsum(axis=0)
    return daily_panel(0.01 * random.standard_normal(ROWS), walks, INPUTS)


def planted_ics(technique: str, seed: int) -> tuple[float, float]:
    """The column's IC, and that of one who knows the truth. `garch` meets the true volatility."""
    world = relation_world(technique, seed, ROWS)
    column = walk_forward(world.panel, plain_signal(technique, INPUTS)).column({}).values
    outcomes = world.truth if technique == "garch" else np.r_[world.panel.returns[1:], np.nan]
    truth = np.where(np.isnan(column), np.nan, world.truth)
    return correlation(column, outcomes) or 0.0, correlation(truth, outcomes) or 0.0


def given_tables() -> tuple[pd.DataFrame, pd.DataFrame] | None:
    """The returns and the signals that the environment names, by date."""
    if (files := given_files()) is None:
        return None
    targets, signals = (pd.read_csv(file, index_col=0, parse_dates=True) for file in files)
    return targets, signals


def findings() -> Iterator[list[str]]:
    """A header, and a row per technique. Given data adds its first and its last target."""
    given = {}
    if tables := given_tables():
        targets, signals = tables
        given = {name: _panel(targets[name].dropna(), signals) for name in targets.columns[[0, -1]]}
    yield ["Technique", "Random data", "Planted", "Knowing it", "Worst share", *given]
    for technique in TECHNIQUES:
        noise = [found_in(random_panel(seed), technique).ic for seed in SEEDS]
        planted = [planted_ics(technique, seed) for seed in SEEDS]
        real = [_stated(found_in(panel, technique)) for panel in given.values()]
        yield [f"`{technique}`", *_simulated(noise, planted), *real]
    yield ["The search", *_searches_of_simulations(), *map(_search_of, given.values())]


def _panel(returns: pd.Series, signals: pd.DataFrame) -> Panel:
    values = signals.ffill().reindex(returns.index, method="ffill").to_numpy()
    panel = daily_panel(returns.to_numpy(), values, tuple(signals.columns))
    return replace(panel, dates=returns.index.to_numpy().astype("datetime64[D]"))


def _searches_of_simulations() -> list[str]:
    noise, planted = [], []
    for seed, transform in zip(SEEDS, TRANSFORMS, strict=True):
        nothing, world = haystack(seed, transform, ic=0), haystack(seed, transform)
        noise.append(search_in(nothing.histories, seed=seed).candidates[0].holdout_ic)
        result = search_in(world.histories, seed=seed)
        planted.append((result.candidates[0].holdout_ic, world.knowing_ic(result)))
    return _simulated(noise, planted)


def _search_of(panel: Panel) -> str:
    histories = {"target": history("target", panel.dates, panel.returns, "return")}
    for name, values in zip(panel.names, panel.values.T, strict=True):
        known = np.isfinite(values)
        histories[name] = history(name, panel.dates[known], values[known])
    best = search_in(histories).candidates[0]
    return f"{_stated(Correlation(best.holdout_ic, best.holdout_ic_interval))}, `{best.verdict}`"


def _simulated(noise: Sequence[float], planted: Sequence[tuple[float, float]]) -> list[str]:
    found, knowing = np.transpose(planted)
    means = (f"{np.mean(ics):.3f}" for ics in (noise, found, knowing))
    return [*means, f"{min(found / knowing):.0%}"]


def _stated(found: Correlation) -> str:
    return (
        "{:.3f} ({:.3f} to {:.3f})".format(found.ic, *found.interval) if found.interval else "none"
    )
