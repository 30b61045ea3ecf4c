"""How large the outcome will be: log σ as a linear function of features, learnt as rows arrive."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.base import HALF_LIFE
from treecast.core.distributions.decay import decayed_mean, retention
from treecast.core.forecasting.cadence import Cadence

_PRIOR_WEIGHT = 10.0
_LARGEST_RATIO = 10.0


def scales(surprises: Floats, excesses: dict[int, Floats], cadence: Cadence) -> dict[int, Floats]:
    """Per horizon and origin, the expected size of the excess; NaN excesses are not learnt from."""
    size = np.abs(surprises)
    usual = decayed_mean(size, HALF_LIFE) + 1e-15
    sizes = [decayed_mean(size, life) + 0.02 * usual for life in cadence.size_half_lives]
    trends = [decayed_mean(surprises, life) / sizes[-1] for life in cadence.trend_half_lives]
    logs = np.log(sizes)
    level = logs.mean(axis=0)
    features = np.column_stack([np.ones(len(size)), *(logs - np.log(usual)), *trends])
    n, p = features.shape
    found = {}
    for horizon, excess in excesses.items():
        log_scale = level + np.log(horizon) / 2
        prior = log_scale.copy()
        gram, moment = np.zeros((p, p)), np.zeros(p)
        every = cadence.refit_every
        for row in range(every * (horizon // every + 1), n, every):
            known = slice(max(row - every - horizon + 1, 0), row - horizon + 1)
            x = features[known] * ~np.isnan(excess[known, None])
            ratio = np.minimum(np.abs(np.nan_to_num(excess[known])) / np.exp(log_scale[known]), 10)
            kept = retention(HALF_LIFE) ** every
            gram = kept * gram + x.T @ x / horizon
            moment = kept * moment + x.T @ (log_scale[known] - prior[known] + ratio - 1) / horizon
            weights = np.linalg.solve(gram + _PRIOR_WEIGHT * np.eye(p), moment)
            log_scale[row : row + every] += features[row : row + every] @ weights
        found[horizon] = np.exp(log_scale)
    return found
