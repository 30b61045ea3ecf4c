import numpy as np
import pytest
from scipy.signal import lfilter

from tests.support.panels import tent_map
from treecast.core.evaluation.nonlinearity import THRESHOLD, nonlinearity_p_value
from treecast.core.simulation.noise import clustered

ROWS = 1000


def stochastic_volatility(random):
    log_volatility = lfilter([0.2], [1, -0.97], random.standard_normal(ROWS))
    return np.exp(log_volatility) * random.standard_normal(ROWS)


NO_CURVE = {
    "random": lambda random: random.standard_normal(ROWS),
    "heavy tails": lambda random: random.standard_t(2.5, ROWS),
    "garch": lambda random: 0.1 + clustered(random.standard_normal(ROWS), 0.12, 0, 0.86),
    "gjr": lambda random: clustered(random.standard_t(5, ROWS) * np.sqrt(0.6)),
    "skewed gjr": lambda random: clustered((4 - random.gamma(4, 1, ROWS)) / 2),
    "stochastic volatility": stochastic_volatility,
    "a straight line": lambda random: lfilter([1], [1, -0.3], random.standard_normal(ROWS)),
}


def p_value(residuals):
    recent_size = lfilter([0, 0.06], [1, -0.94], np.abs(residuals), zi=[1])[0]
    return nonlinearity_p_value(residuals, np.zeros(len(residuals)), recent_size)


@pytest.mark.parametrize("world", NO_CURVE)
def test_without_a_curve_it_fires_at_its_nominal_rate(world):
    random = np.random.default_rng(0)
    p_values = np.array([p_value(NO_CURVE[world](random)) for _ in range(200)])
    assert 0.01 <= (p_values < 0.05).mean() <= 0.09
    assert (p_values < THRESHOLD).mean() <= 0.03


@pytest.mark.parametrize("seed", range(5))
def test_it_finds_a_tent_map_under_noise_as_large_as_itself(seed):
    random = np.random.default_rng(seed)
    orbit = tent_map(random, ROWS)
    assert p_value(orbit + orbit.std() * random.standard_normal(ROWS)) < THRESHOLD


def test_it_finds_the_product_of_two_lags():
    shocks = np.random.default_rng(0).standard_normal(ROWS + 2)
    assert p_value(shocks[2:] + 0.4 * shocks[1:-1] * shocks[:-2]) < THRESHOLD


def test_too_few_or_constant_residuals_have_no_p_value():
    assert p_value(np.random.default_rng(0).standard_normal(99)) is None
    assert p_value(np.ones(ROWS)) is None


@pytest.mark.parametrize("pattern", [[1, -1], [0] * 499 + [1]])
def test_a_degenerate_series_is_not_taken_for_chaos(pattern):
    assert p_value(np.resize(np.array(pattern, dtype=float), ROWS)) > THRESHOLD
