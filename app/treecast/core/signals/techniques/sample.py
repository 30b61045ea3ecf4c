"""The rows that a technique works on, scaled by those that it may learn from."""

from dataclasses import dataclass, replace

import numpy as np

from treecast.core.arrays import Floats

# A trending input soon leaves the range that a fit saw; its forecasts should not follow.
LARGEST_SCORE = 5.0


class FitFailed(Exception):
    """The rows allow no fit. The message says why, to the user."""


@dataclass(frozen=True)
class Sample:
    """The first `known` rows may be learnt from; the last of them is the first origin."""

    returns: Floats  # (n,) scores
    inputs: Floats  # (n, k) scores; 0 where a value is missing
    known: int
    mean: float  # of the known returns
    deviation: float

    @property
    def history(self) -> "Sample":
        return replace(self, returns=self.returns[: self.known], inputs=self.inputs[: self.known])

    @property
    def origins(self) -> slice:
        return slice(self.known - 1, None)

    @property
    def tamed_returns(self) -> Floats:
        return np.clip(self.returns, -LARGEST_SCORE, LARGEST_SCORE)

    @property
    def predictors(self) -> Floats:
        """The inputs, or the target's own return if there are none."""
        return self.inputs if self.inputs.shape[1] else self.tamed_returns[:, None]

    def as_returns(self, scores: Floats) -> Floats:
        return self.mean + self.deviation * scores


def scale(returns: Floats, inputs: Floats, known: int, least_values: int) -> Sample:
    """Score every column against its known rows. An input with nothing to learn from is dropped."""
    past = returns[:known]
    if past.min() == past.max():
        raise FitFailed("the target's returns are constant")
    mean, deviation = float(past.mean()), float(past.std())
    if not 0 < deviation < np.inf:
        raise FitFailed("the target's returns are too large or too small to square")
    usable = [
        _scores(column, seen)
        for column in inputs.T
        if len(seen := column[:known][np.isfinite(column[:known])]) >= least_values
        and seen.min() < seen.max()
    ]
    if inputs.shape[1] and not usable:
        raise FitFailed(f"each input is constant or has fewer than {least_values} values")
    scores = np.column_stack(usable) if usable else inputs
    return Sample((returns - mean) / deviation, scores, known, mean, deviation)


def _scores(column: Floats, seen: Floats) -> Floats:
    size = np.abs(seen).max()  # divided out first, as the square of 1e200 overflows
    seen = seen / size
    scores: Floats = np.nan_to_num((column / size - seen.mean()) / seen.std())
    return scores.clip(-LARGEST_SCORE, LARGEST_SCORE)
