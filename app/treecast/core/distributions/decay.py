"""Sums in which the past fades."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.kernels import kernel

HALF_LIFE = 1500  # in rows, of all that is learnt slowly


def retention(half_life: float) -> float:
    """The share of a weight that is left after one row."""
    return float(0.5 ** (1 / half_life))


def decayed_sum(values: Floats, half_life: float, lag: int = 0) -> Floats:
    """Per row, the sum by age of the values that are at least `lag` rows old. NaN counts as 0."""
    sums = np.zeros(len(values))
    known = np.array(values[: max(len(values) - lag, 0)], np.float64)
    _accumulate(known, retention(half_life), sums[lag:])
    return sums


def decayed_mean(values: Floats, half_life: float, lag: int = 0) -> Floats:
    """As `decayed_sum`, over the sum of the weights; 0 until there is a value."""
    weights = decayed_sum(1.0 - np.isnan(values), half_life, lag)
    return decayed_sum(values, half_life, lag) / np.maximum(weights, 1e-300)


@kernel
def _accumulate(values: Floats, kept: float, sums: Floats) -> None:
    total = 0.0
    for row in range(len(values)):
        total = kept * total + (0.0 if np.isnan(values[row]) else values[row])
        sums[row] = total
