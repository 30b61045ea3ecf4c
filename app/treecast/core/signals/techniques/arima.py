"""A regression on the inputs with ARIMA errors, by exact likelihood."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.regression import regress_next, weigh
from treecast.core.signals.techniques.sample import Sample

# It keeps each partial autocorrelation within ±0.995, where the likelihood can be computed.
_BOUND = 10.0
# On noise, any AR term that cancels an MA term is as likely as none. This prefers none.
_PENALTY = 0.5


@dataclass(frozen=True)
class Arima:
    """Parameters: `p` autoregressive, `q` moving-average, and a weight per input."""

    order: Sequence[int]

    def fit(self, history: Sample) -> Floats:
        from scipy.optimize import minimize
        from statsmodels.tsa.innovations.arma_innovations import arma_innovations

        p, differences, q = self.order
        weights = np.empty(0)
        if history.inputs.shape[1]:
            weights = regress_next(history.inputs, history.returns[:, None])[:, 0]
        series = np.diff(_split(history, weights)[1], differences)

        def deviance(free: Floats) -> float:
            errors, variances = arma_innovations(series, *_stable(free, p))
            spread = np.log(np.mean(errors**2 / variances)) + np.mean(np.log(variances))
            return float(spread + _PENALTY * free @ free / len(series))

        best = minimize(
            deviance,
            np.zeros(p + q),
            method="L-BFGS-B",
            bounds=[(-_BOUND, _BOUND)] * (p + q),
            options={"maxiter": 50},
        )
        return np.concatenate([*_stable(best.x, p), weights])

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        from scipy.signal import lfilter

        p, differences, q = self.order
        ar, ma, weights = np.split(parameters, [p, p + q])
        explained, errors = _split(sample, weights)
        polynomial = np.polynomial.polynomial
        left = polynomial.polymul(np.r_[1, -ar], polynomial.polypow([1, -1], differences))
        right = np.r_[1, ma]
        # left(B)·u = right(B)·ε, so the part of u that the past gives is (right − left)/right.
        past = np.r_[polynomial.polysub(right, left)[1:], 0]
        # With a denominator of one term, lfilter would convolve, in no fixed order.
        expected = lfilter(past, np.r_[right, 0], errors)
        return sample.as_returns((explained + expected)[sample.origins])


def _split(sample: Sample, weights: Floats) -> tuple[Floats, Floats]:
    """What the inputs say of each next return, and the part of each return that they missed."""
    explained = weigh(sample.inputs, weights[:, None])[:, 0]
    return explained, sample.returns - np.r_[0, explained[:-1]]


def _stable(free: Floats, p: int) -> tuple[Floats, Floats]:
    """The stationary AR and invertible MA coefficients that any numbers stand for."""
    from statsmodels.tsa.statespace.tools import constrain_stationary_univariate

    ar, ma = (
        constrain_stationary_univariate(part) if len(part) else part for part in np.split(free, [p])
    )
    return ar, -ma
