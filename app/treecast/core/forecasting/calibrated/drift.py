"""A mean so steady that the naive forecast is plainly wrong, as for a money-market fund."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, decayed_mean, decayed_sum

_STANDARD_ERRORS = 4.0
_DEVIATIONS = 0.2  # a smaller offset costs a 90% interval under one point of coverage


def drift_share(outcomes: Floats, horizon: int, rows_per_year: int) -> Floats:
    """Per origin, how much of the known outcomes' mean goes into the estimate, from 0 to 1.

    None does, unless the mean is beyond doubt, matters to the intervals and has lasted a year.
    """
    known = 1.0 - np.isnan(outcomes)
    mean = decayed_mean(outcomes, HALF_LIFE, horizon)
    variance = np.maximum(decayed_mean(outcomes**2, HALF_LIFE, horizon) - mean**2, 1e-12)
    independent = np.maximum(decayed_sum(known, HALF_LIFE, horizon) / horizon, 1e-12)
    bar = np.sqrt(variance) * np.maximum(_STANDARD_ERRORS / np.sqrt(independent), _DEVIATIONS)
    lasted = decayed_sum(known, np.inf, horizon) >= max(rows_per_year, 10 * horizon)
    return np.asarray(lasted * np.clip(2 * (np.abs(mean) / bar - 1), 0, 1))
