"""Soft bins: a score is shared between the two nearest of a few evenly spaced knots."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import retention
from treecast.core.kernels import kernel

KNOTS = 5
_OUTER_SCORE = 1.75
_KEPT = retention(1000)
_PRIOR_OBSERVATIONS = 30  # at zero


def places(scores: Floats) -> Floats:
    """Each score's place among the knots, from 0 to `KNOTS` − 1. NaN stays NaN."""
    return np.asarray(np.clip(scores / _OUTER_SCORE + 1, 0, 2) * ((KNOTS - 1) / 2))


def table_means(scores: Floats, outcomes: Floats) -> Floats:
    """Per cell, the mean outcome of the earlier rows on which the signal was at the same knots."""
    found = np.zeros(scores.shape)
    _look_up(places(scores), outcomes, found)
    return found


@kernel
def _look_up(placed: Floats, outcomes: Floats, found: Floats) -> None:
    n, k = placed.shape
    totals, weights = np.zeros((KNOTS + 1, k)), np.zeros((KNOTS + 1, k))
    for row in range(n):
        for knot in range(KNOTS):
            for i in range(k):
                totals[knot, i] *= _KEPT
                weights[knot, i] *= _KEPT
        for i in range(k):
            if np.isnan(placed[row, i]):
                continue
            below = int(placed[row, i])
            for knot in range(below, below + 2):
                share = 1 - abs(placed[row, i] - knot)
                found[row, i] += share * totals[knot, i] / (weights[knot, i] + _PRIOR_OBSERVATIONS)
                if not np.isnan(outcomes[row]):
                    totals[knot, i] += share * outcomes[row]
                    weights[knot, i] += share
