"""What each technique finds: in random data, in a planted relation, and in given data."""

from collections.abc import Sequence

import numpy as np
from pydantic import TypeAdapter

from treecast.contract.techniques import ModelSignal
from treecast.core.evaluation.bootstrap import Correlation, correlation, information_coefficient
from treecast.core.signals.panel import Panel
from treecast.core.simulation.relations import INPUTS, relation_world
from treecast.core.simulation.world import daily_panel
from treecast.services.techniques import walk_forward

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
    return information_coefficient(column[:-1], outcomes[1:], 1)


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
