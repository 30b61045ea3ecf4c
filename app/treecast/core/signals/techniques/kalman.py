"""A regression whose coefficients follow random walks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.sample import Sample

DRIFTS = (0.0, 0.002, 0.006, 0.02, 0.06)
PRIOR_VARIANCE = 0.05


@dataclass(frozen=True)
class Kalman:
    """Parameters: the drift, and the coefficients' mean and covariance at the fit's last row."""

    drift: float | None

    def fit(self, history: Sample) -> Floats:
        predictors, outcomes = history.predictors[:-1], history.tamed_returns[1:]
        width = predictors.shape[1]
        prior = np.zeros(width), PRIOR_VARIANCE * np.eye(width)
        drift = self.drift
        if drift is None:
            drift = max(
                DRIFTS, key=lambda step: _model(predictors, outcomes, step, *prior).loglike()
            )
        filtered = _model(predictors, outcomes, drift, *prior).filter()
        mean, covariance = filtered.predicted_state, filtered.predicted_state_cov
        return np.concatenate([[drift], mean[:, -1], covariance[:, :, -1].ravel()])

    def forecast(self, parameters: Floats, sample: Sample) -> Floats:
        predictors = sample.predictors[sample.origins]
        width = predictors.shape[1]
        drift, mean, covariance = np.split(parameters, [1, 1 + width])
        # The last origin's outcome is not known, and its forecast does not read it.
        outcomes = np.r_[sample.tamed_returns[sample.known :], 0]
        model = _model(predictors, outcomes, drift[0], mean, covariance.reshape(width, width))
        coefficients = model.filter().predicted_state[:, :-1]
        return sample.as_returns(np.add.accumulate(predictors.T * coefficients)[-1])


def _model(
    predictors: Floats, outcomes: Floats, drift: float, mean: Floats, covariance: Floats
) -> Any:
    from statsmodels.tsa.statespace.kalman_filter import KalmanFilter

    identity = np.eye(predictors.shape[1])
    model = KalmanFilter(k_endog=1, k_states=len(identity))
    model.bind(np.ascontiguousarray(outcomes[:, None]))
    model["design"] = predictors.T[None]
    model["obs_cov"] = np.ones((1, 1))
    model["transition"] = model["selection"] = identity
    model["state_cov"] = drift**2 * identity
    model.initialize_known(mean, covariance)
    return model
