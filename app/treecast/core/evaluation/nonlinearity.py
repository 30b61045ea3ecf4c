"""Whether past residuals foretell the next one in a way that no straight line captures.

Tests of independence, such as BDS, fire on every market because volatility clusters. This one
asks about the conditional mean alone. It is a score test of curved terms in a regression on the
last residuals, with a variance that is taken from the scores themselves, so volatility of any
form leaves its rate alone. The terms are polynomials of ranks, so no outlier dominates.
"""

from itertools import combinations

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.stats import chi2, rankdata

from treecast.core.arrays import Floats

THRESHOLD = 0.01
LAGS = 3
DEGREE = 3
MIN_RESIDUALS = 100
_NARROWEST_SHARE_OF_MEAN = 0.1
_ROUNDING = 1e-9


def nonlinearity_p_value(residuals: Floats, estimates: Floats, spreads: Floats) -> float | None:
    """Of residuals that do not overlap; None if they are too few, or never vary.

    `spreads` is any measure of each forecast's width: it only makes the test more powerful.
    """
    if len(residuals) < MIN_RESIDUALS or np.ptp(residuals) == 0:
        return None
    widths = np.maximum(spreads, _NARROWEST_SHARE_OF_MEAN * np.abs(residuals).mean())[LAGS:, None]
    # A noisy estimate is part of its own residual, and of the lags. That is not the returns' doing.
    straight = np.column_stack(
        [np.ones(len(widths)), _lags(residuals), estimates[LAGS:], _lags(estimates)]
    )
    tested = np.column_stack([residuals[LAGS:], _curved_terms(residuals)])
    basis = _orthonormal(straight / widths)
    tested /= widths
    left = tested - basis @ (basis.T @ tested)
    if np.linalg.norm(left[:, 0]) < _ROUNDING * np.linalg.norm(tested[:, 0]):
        return 1.0
    bent = np.linalg.norm(left[:, 1:], axis=0) > _ROUNDING * np.linalg.norm(tested[:, 1:], axis=0)
    scores = _orthonormal(left[:, :1] * left[:, 1:][:, bent])
    if not scores.size:
        return 1.0
    return float(chi2.sf(np.sum(scores.sum(axis=0) ** 2), scores.shape[1]))


def _lags(values: Floats) -> Floats:
    return np.column_stack([values[LAGS - lag : -lag] for lag in range(1, LAGS + 1)])


def _curved_terms(residuals: Floats) -> Floats:
    ranks = _lags(2 * rankdata(residuals) / (len(residuals) + 1) - 1)
    bends = legvander(ranks, DEGREE)[:, :, 2:].reshape(len(ranks), -1)
    return np.column_stack([bends, *(a * b for a, b in combinations(ranks.T, 2))])


def _orthonormal(columns: Floats) -> Floats:
    """A basis of what the columns span, whatever their units."""
    lengths = np.linalg.norm(columns, axis=0)
    basis, sizes, _ = np.linalg.svd(columns[:, lengths > 0] / lengths[lengths > 0], False)
    spanning: Floats = basis[:, sizes > _ROUNDING]
    return spanning
