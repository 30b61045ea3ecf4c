"""A vector ARMA of the target and its inputs, by Hannan and Rissanen's two regressions."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.regression import lagged, regress_next, weigh
from treecast.core.signals.techniques.sample import Sample

_EXTRA_LAGS = 4


@dataclass(frozen=True)
class Varma:
    """A long autoregression gives the shocks, so no filter can be unstable.

    Parameters: that autoregression's weights if `q` > 0, and then the target's equation.
    """

    order: Sequence[int]

    def fit(self, history: Sample) -> Floats:
        series = _series(history)
        long = np.empty(0)
        if self.order[1]:
            long = regress_next(lagged(series, self._long_lags), series).ravel()
        equation = regress_next(self._terms(series, long), history.returns[:, None])
        return np.concatenate([long, equation[:, 0]])

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        series = _series(sample)
        long, equation = np.split(parameters, [-sum(self.order) * series.shape[1]])
        terms = self._terms(series, long)[sample.origins]
        return sample.as_returns(weigh(terms, equation[:, None])[:, 0])

    @property
    def _long_lags(self) -> int:
        return max(self.order) + _EXTRA_LAGS

    def _terms(self, series: Floats, long: Floats) -> Floats:
        p, q = self.order
        if not q:
            return lagged(series, p)
        expected = weigh(lagged(series, self._long_lags), long.reshape(-1, series.shape[1]))
        shocks = series.copy()
        shocks[1:] -= expected[:-1]
        return np.hstack([lagged(series, p), lagged(shocks, q)])


def _series(sample: Sample) -> Floats:
    return np.column_stack([sample.tamed_returns, sample.inputs])
