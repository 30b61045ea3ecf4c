"""What each step does to a tape. A result that does not exist, such as 1 / 0, is NaN."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.recipes import Step
from treecast.core.signals.tape import Tape
from treecast.core.signals.windows import rolling_correlation, rolling_mean

RETURN = Step("growth", 1)


def apply_step(step: Step, tape: Tape, values: Floats, other: Floats | None = None) -> Floats:
    """`other` is the step's other series, on the same places."""
    with np.errstate(all="ignore"):
        result = _alone(step, tape, values) if other is None else _paired(step, tape, values, other)
    return np.where(np.isfinite(result), result, np.nan)


def _alone(step: Step, tape: Tape, values: Floats) -> Floats:
    if step.op == "mean":
        return _if_spanned(rolling_mean(values, step.periods), tape, values, step.periods)
    earlier = tape.earlier(values, step.periods)
    if step.op == "change":
        return values - earlier
    return values / earlier - 1 if step.op == "growth" else earlier


def _paired(step: Step, tape: Tape, values: Floats, other: Floats) -> Floats:
    if step.op == "correlation":
        correlations = rolling_correlation(values, other, step.periods)
        return _if_spanned(correlations, tape, values - other, step.periods)
    return values - other if step.op == "minus" else values / other


def _if_spanned(result: Floats, tape: Tape, values: Floats, width: int) -> Floats:
    """A window needs its first and its last value; one between them may be missing."""
    return np.where(np.isnan(values) | np.isnan(tape.earlier(values, width - 1)), np.nan, result)
