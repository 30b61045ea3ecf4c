"""The simpler forecasts that a model is set beside."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from treecast.core.arrays import Ints
from treecast.core.evaluation.bootstrap import Bounds, ratio_interval
from treecast.core.evaluation.garch import garch_scores
from treecast.core.evaluation.plan import Plan
from treecast.core.evaluation.progress import Report
from treecast.core.evaluation.scores import Scores, gain, historical_scores, mean
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk
from treecast.core.signals.panel import Panel
from treecast.terms import Baseline

# Against one walk of the model.
COSTS: Mapping[Baseline, float] = {"historical": 0.1, "no_signals": 0.4, "level_0": 0.7, "garch": 8}


@dataclass(frozen=True)
class Comparison:
    """A baseline's figures, over the scored origins at which it has a forecast too."""

    forecasts: int
    crps: float | None
    coverage: float | None
    crps_skill: float | None
    gain: float | None  # the model's over this baseline: 1 − the ratio of their CRPS
    gain_interval: Bounds | None


def baseline_scores(
    baseline: Baseline, panel: Panel, settings: WalkSettings, plan: Plan, progress: Report
) -> dict[int, Scores]:
    """Per horizon of the plan."""
    rows = len(panel.returns)
    match baseline:
        case "historical":
            return {h: historical_scores(panel.returns, h, plan.coverage) for h in plan.horizons}
        case "garch":
            origins = range(plan.period.start, min(plan.period.stop, rows))
            return garch_scores(panel.returns, plan.horizons, plan.coverage, origins, progress)
        case "no_signals":
            panel = replace(
                panel, names=(), values=panel.values[:, :0], stopped=panel.stopped[:, :0]
            )
        case "level_0":
            settings = replace(settings, max_levels=1)
    made = walk(panel, settings, plan.horizons, coverage=plan.coverage, progress=progress)
    return {horizon: Scores.of_steps(steps, rows) for horizon, steps in made.steps.items()}


def compare(
    model: Scores, baseline: Scores, historical: Scores, scored: Ints, horizon: int
) -> Comparison:
    rows = baseline.among(scored)
    losses = baseline.crps[rows]
    gained, interval = gain(model, baseline, rows), None
    if gained is not None:
        interval = ratio_interval(losses - model.crps[rows], losses, horizon)
    return Comparison(
        forecasts=len(rows),
        crps=mean(losses),
        coverage=mean(baseline.covered[rows]),
        crps_skill=gain(baseline, historical, rows),
        gain=gained,
        gain_interval=interval if interval and np.isfinite(interval).all() else None,
    )
