"""Where a walk's forecasts go wrong: in their shape, or in what their errors leave behind."""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.evaluation.nonlinearity import nonlinearity_p_value
from treecast.core.forecasting.steps import Steps


@dataclass(frozen=True)
class Residuals:
    """Outcome less estimate, at origins a whole horizon apart so that no two overlap."""

    values: Floats
    p_value: float | None  # of the test for nonlinear dependence


def rank_counts(steps: Steps, bins: int) -> Ints:
    """How many outcomes fell in each equal share of their own forecast distribution."""
    ranks = steps.rank[np.isfinite(steps.realized)]
    counts: Ints = np.histogram(np.clip(ranks, 0, 1), bins, range=(0, 1))[0]
    return counts


def attachment_runs(steps: Steps) -> tuple[Ints, Ints, Ints]:
    """For each run of origins with one attachment: its column or -1, first row and last row."""
    starts = np.flatnonzero(np.diff(steps.attachment, prepend=-2))
    ends = np.append(starts[1:], len(steps.rows)) - 1
    return steps.attachment[starts], steps.rows[starts], steps.rows[ends]


def residuals(steps: Steps, horizon: int) -> Residuals:
    origins = np.flatnonzero(np.isfinite(steps.realized))[::horizon]
    values = (steps.realized - steps.estimate)[origins]
    widths = (steps.upper - steps.lower)[origins]
    return Residuals(values, nonlinearity_p_value(values, steps.estimate[origins], widths))
