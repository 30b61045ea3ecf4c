"""The next return's volatility by ARCH, GARCH or GJR-GARCH."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.regression import lagged, weigh
from treecast.core.signals.techniques.sample import FitFailed, Sample

# The log-likelihood, per row, of a constant variance on scores.
_CONSTANT_VARIANCE = -0.5 * (np.log(2 * np.pi) + 1)


@dataclass(frozen=True)
class Garch:
    """Parameters, by the normal quasi-likelihood: ω, then each α, γ and β."""

    order: Sequence[int]
    asymmetric: bool

    def fit(self, history: Sample) -> Floats:
        from arch import arch_model

        p, q = self.order
        model = arch_model(history.returns, mean="zero", p=p, o=self._falls, q=q, rescale=False)
        result = model.fit(disp="off", show_warning=False)
        # The optimiser also complains of a sound fit that lies on a bound, as one of noise does.
        sound = result.loglikelihood > _CONSTANT_VARIANCE * history.known - 1
        if result.convergence_flag and not sound:
            raise FitFailed("the likelihood's maximum was not found")
        return np.asarray(result.params, dtype=np.float64)

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        from scipy.signal import lfilter, lfiltic

        p = self.order[0]
        omega, shock_weights, betas = np.split(parameters, [1, 1 + p + self._falls])
        returns = sample.returns[:, None]
        shocks = np.hstack([lagged(returns, p), lagged(np.minimum(returns, 0), self._falls)])
        # α + γ may end a hair below zero, within the optimiser's tolerance.
        news = omega + np.maximum(weigh(shocks**2, shock_weights[:, None])[:, 0], 0)
        memory = np.r_[1, -betas, 0]
        variances, _ = lfilter([1], memory, news, zi=lfiltic([1], memory, np.ones(len(memory))))
        volatilities: Floats = sample.deviation * np.sqrt(variances[sample.origins])
        return volatilities

    @property
    def _falls(self) -> int:
        return self.order[0] if self.asymmetric else 0
