"""The one score by which every predictive distribution is judged."""

import numpy as np

from treecast.core.arrays import Floats

CRPS_PROBABILITIES: Floats = np.arange(1, 20) / 20


def crps(quantiles: Floats, outcomes: Floats) -> Floats:
    """The continuous ranked probability score: twice the mean pinball loss over 19 quantiles.

    `quantiles` is (n, 19), at `CRPS_PROBABILITIES`, and `outcomes` is (n,). Lower is better, and
    an outcome that is NaN scores NaN.
    """
    errors = outcomes[:, None] - quantiles
    scores: Floats = 2 * (errors * (CRPS_PROBABILITIES - (errors < 0))).mean(axis=1)
    return scores


def central_probabilities(coverage: float) -> tuple[float, float]:
    """The cumulative probabilities at the ends of a central interval."""
    # Rounded, so that a 90% interval ends at the quantiles 0.05 and 0.95 in every digit.
    return round((1 - coverage) / 2, 15), round((1 + coverage) / 2, 15)
