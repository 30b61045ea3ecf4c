"""Each technique's own filter against its library's, on the same parameters."""

import numpy as np
import pytest
from arch import arch_model
from numpy.testing import assert_allclose
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from statsmodels.tsa.arima.model import ARIMA

from treecast.core.signals.techniques import neural
from treecast.core.signals.techniques.arima import Arima
from treecast.core.signals.techniques.garch import Garch
from treecast.core.signals.techniques.kalman import PRIOR_VARIANCE, Kalman
from treecast.core.signals.techniques.neighbors import Neighbors
from treecast.core.signals.techniques.sample import Sample
from treecast.core.signals.techniques.varma import Varma
from treecast.core.simulation.relations import relation_world

KNOWN, ROWS = 900, 1000


def sample_of(technique, inputs=0):
    panel = relation_world(technique, 2, ROWS, ic=0.5).panel
    return Sample(100 * panel.returns, panel.values[:, :inputs], KNOWN, 0.0, 1.0)


def forecasts(technique, sample):
    return technique.forecast(technique.fit(sample.history), sample)


@pytest.mark.parametrize("order", [(1, 0, 1), (2, 0, 0), (0, 0, 2), (1, 1, 0), (2, 1, 1)])
def test_arima_filters_as_statsmodels_does(order):
    sample = sample_of("arima")
    parameters = np.array([0.4, -0.2, 0.3][: order[0] + order[2]])
    expected = ARIMA(sample.returns, order=order, trend="n").filter([*parameters, 1])
    assert_allclose(Arima(order).forecast(parameters, sample), expected.predict(KNOWN, ROWS))


def test_arima_fits_as_statsmodels_does():
    sample = sample_of("arima")
    expected = ARIMA(sample.history.returns, order=(1, 0, 1), trend="n").fit().params[:2]
    assert_allclose(Arima((1, 0, 1)).fit(sample.history), expected, atol=0.01)


@pytest.mark.parametrize(("order", "asymmetric"), [((1, 1), True), ((2, 0), False), ((2, 2), True)])
def test_garch_filters_as_arch_does(order, asymmetric):
    sample, (p, q) = sample_of("garch"), order
    garch = Garch(order, asymmetric)
    parameters = garch.fit(sample.history)
    model = arch_model(np.r_[sample.returns, 0], mean="zero", p=p, o=p * asymmetric, q=q)
    expected = model.fix(parameters).conditional_volatility[KNOWN:]
    assert_allclose(garch.forecast(parameters, sample), expected, rtol=1e-6)


def test_kalman_resumes_one_plain_filter():
    sample, drift = sample_of("kalman", inputs=3), 0.03
    mean, covariance, expected = np.zeros(3), PRIOR_VARIANCE * np.eye(3), []
    for inputs, outcome in zip(sample.inputs, np.r_[sample.returns[1:], 0], strict=True):
        expected.append(inputs @ mean)
        gain = covariance @ inputs / (inputs @ covariance @ inputs + 1)
        mean = mean + gain * (outcome - expected[-1])
        covariance = covariance - np.outer(gain, inputs @ covariance) + drift**2 * np.eye(3)
    assert_allclose(forecasts(Kalman(drift), sample), expected[KNOWN - 1 :], atol=1e-10)


def test_varma_finds_a_moving_average_across_series():
    random = np.random.default_rng(3)
    shocks, noise = random.standard_normal((2, 5000))
    leader = shocks + 0.5 * np.r_[0, shocks[:-1]]
    returns = 0.7 * np.r_[0, shocks[:-1]] + 0.7 * noise
    sample = Sample(returns, leader[:, None], 4000, 0.0, 1.0)
    assert_allclose(forecasts(Varma((0, 1)), sample), 0.7 * shocks[3999:], atol=0.15)


def test_neighbors_averages_as_scikit_learn_does():
    sample = sample_of("neighbors")
    points = np.column_stack([sample.returns[1:], sample.returns[:-1]])
    regressor = KNeighborsRegressor(7).fit(points[: KNOWN - 2], sample.returns[2:KNOWN])
    assert_allclose(forecasts(Neighbors(2, 7), sample), regressor.predict(points[KNOWN - 2 :]))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_neural_predicts_as_scikit_learn_does():
    sample = sample_of("neural", inputs=3)
    network = MLPRegressor(
        hidden_layer_sizes=(8,),
        solver="lbfgs",
        alpha=neural.WEIGHT_DECAY,
        max_iter=neural.ITERATIONS,
        random_state=4,
    ).fit(sample.inputs[: KNOWN - 1], sample.tamed_returns[1:KNOWN])
    expected = network.predict(sample.inputs[KNOWN - 1 :])
    assert_allclose(forecasts(neural.Neural(8, 4), sample), expected)
