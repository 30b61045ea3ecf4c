import numpy as np
import pytest
from scipy.signal import lfilter

from treecast.core.evaluation.bootstrap import (
    Correlation,
    correlation,
    information_coefficient,
    ratio_interval,
)
from treecast.core.forecasting.outcomes import outcomes
from treecast.core.simulation.noise import clustered

TRIALS = 400


def slow(random, realized, horizon):
    return lfilter([0.1], [1, -0.995], random.standard_normal(len(realized)))


def rarely_active(random, realized, horizon):
    active = np.roll(np.arange(len(realized)) < len(realized) / 30, random.integers(len(realized)))
    return slow(random, realized, horizon) * active


def trusted_after_luck(random, realized, horizon):
    """A slow signal, scaled by its own record so far, and silent while that is negative."""
    raw = slow(random, realized, horizon)
    record = np.cumsum(raw * np.nan_to_num(realized)) / (np.cumsum(raw**2) + 1000)
    return raw * np.append(np.zeros(horizon), np.maximum(record, 0)[:-horizon])


def share_outside(forecaster, rows, horizon, learnt=False):
    """On heavy-tailed noise, the shares of intervals that lie above zero and below it."""
    random = np.random.default_rng(0)
    intervals = []
    for _ in range(TRIALS):
        realized = outcomes(0.005 * clustered(random.standard_t(5, rows) * np.sqrt(0.6)), horizon)
        forecasts = forecaster(random, realized, horizon)
        found = information_coefficient(forecasts, realized, horizon, learnt=learnt)
        intervals.append(found.interval or (0, 0))
    lower, upper = np.transpose(intervals)
    return (lower > 0).mean(), (upper < 0).mean()


@pytest.mark.parametrize(("rows", "horizon"), [(1000, 1), (700, 21), (4000, 21)])
def test_on_overlapping_noise_with_a_slow_signal_it_errs_one_time_in_twenty(rows, horizon):
    assert 0.02 <= sum(share_outside(slow, rows, horizon)) <= 0.08


@pytest.mark.parametrize(("rows", "horizon"), [(3000, 1), (3000, 21)])
def test_it_errs_no_more_often_when_the_forecast_is_rarely_active(rows, horizon):
    assert sum(share_outside(rarely_active, rows, horizon)) <= 0.07


def test_it_errs_no_more_often_when_the_forecast_follows_its_own_record():
    assert sum(share_outside(trusted_after_luck, 3000, 1, learnt=True)) <= 0.07


def test_it_covers_a_true_correlation_and_is_no_wider_than_it_must_be():
    random = np.random.default_rng(0)
    pairs = random.multivariate_normal([5, -2], [[1, 0.3], [0.3, 1]], (TRIALS, 2000))
    lower, upper = np.transpose([information_coefficient(*pair.T, 1).interval for pair in pairs])
    assert ((lower < 0.3) & (upper > 0.3)).mean() == pytest.approx(0.95, abs=0.03)
    assert np.mean(upper - lower) == pytest.approx(2 * 1.96 * 0.91 / np.sqrt(2000), rel=0.07)


def test_the_ic_is_the_correlation_of_the_known_pairs_in_any_unit():
    x, y = np.random.default_rng(0).standard_normal((2, 500))
    y[-20:] = np.nan
    found = information_coefficient(x, y, 5)
    assert found.ic == correlation(x, y) == pytest.approx(np.corrcoef(x[:-20], y[:-20])[0, 1])
    assert information_coefficient(x * 1e200, y + 3, 5).interval == pytest.approx(found.interval)


@pytest.mark.parametrize("forecasts", [np.zeros(100), np.full(100, 0.1), np.full(100, np.nan)])
def test_a_forecast_that_never_varies_has_no_ic(forecasts):
    assert information_coefficient(forecasts, np.arange(100.0), 1) == Correlation(None, None)


def test_a_handful_of_outcomes_settles_nothing():
    values = np.arange(100.0)
    assert information_coefficient(values, values, 21).interval == (-1, 1)
    assert ratio_interval(values[:12], np.ones(12), 1) == (-np.inf, np.inf)
