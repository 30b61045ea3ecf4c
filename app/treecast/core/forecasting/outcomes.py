"""What is forecast, and the naive forecast of it."""

import numpy as np

from treecast.core.arrays import Floats

# Keeps the squares of outcomes finite, whatever a file held.
_LARGEST_LOG_GROWTH = 100.0
_PRIOR_YEARS = 10


def outcomes(returns: Floats, horizon: int) -> Floats:
    """Per origin, the compounded return of the `horizon` rows after it; NaN until they end."""
    realized = np.full(len(returns), np.nan)
    if len(returns) <= horizon:
        return realized
    if horizon == 1:
        realized[:-1] = returns[1:]
    else:
        growth = np.cumsum(np.log1p(returns))
        change = growth[horizon:] - growth[:-horizon]
        realized[:-horizon] = np.expm1(np.minimum(change, _LARGEST_LOG_GROWTH))
    return realized


def naive_returns(returns: Floats, rows_per_year: int, consensus: float | None) -> Floats:
    """Per origin, the return per row that is expected without any signal.

    It is the yearly `consensus`, or else the mean so far as if ten years of zeros had come first:
    a short rally then moves it little. A return counts as 100% at most, so that one wrong price
    cannot move it far either.
    """
    if consensus is not None:
        return np.full(len(returns), consensus / rows_per_year)
    totals: Floats = np.cumsum(np.minimum(returns, 1.0))
    return totals / (np.arange(1, len(returns) + 1) + _PRIOR_YEARS * rows_per_year)
