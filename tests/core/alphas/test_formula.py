import numpy as np
import pytest

from treecast.core.alphas import sources
from treecast.core.alphas.general import refine
from treecast.core.alphas.risk import posterior_correlation, posterior_volatility
from treecast.core.alphas.scores import normal_scores, standard_scores
from treecast.core.alphas.sources import combine

pytestmark = pytest.mark.parametrize("seed", range(12))


def world(seed, assets=3, forecasts=5):
    """Draws of correlated returns and forecasts, a row each. Odd seeds have a duplicate."""
    random = np.random.default_rng(seed)
    size = assets + forecasts
    draws = random.normal(size=(size, 2 * size)) @ random.normal(size=(2 * size, 60))
    if seed % 2:
        draws[-1] = -3 * draws[-2]
    draws -= draws.mean(axis=1, keepdims=True)
    return draws[:assets], draws[assets:]


def refined(returns, forecasts):
    covariance, n = np.cov(returns, forecasts, bias=True), len(returns)
    return refine(forecasts[:, 0], covariance[n:, n:], covariance[:n, n:], covariance[:n, :n])


def combined(returns, forecasts, covered):
    """For assets that are all the first one, each with the sources that `covered` gives it."""
    correlation = np.corrcoef(returns[:1], forecasts)
    scores = np.where(covered, forecasts[:, 0] / forecasts.std(axis=1), np.nan)
    volatilities = np.full(len(covered), returns[0].std())
    return combine(volatilities, correlation[0, 1:], correlation[1:, 1:], scores)


def test_the_error_is_uncorrelated_with_the_raw_forecasts(seed):
    returns, forecasts = world(seed)
    found = refined(returns, forecasts)
    errors = returns - found.weights @ forecasts
    assert np.abs(np.corrcoef(errors, forecasts)[:3, 3:]).max() < 1e-10
    np.testing.assert_allclose(found.posterior_covariance, np.cov(errors, bias=True), atol=1e-10)


def test_rescaling_a_raw_forecast_changes_nothing(seed):
    returns, forecasts = world(seed)
    units = np.array([1e9, -1e-9, 1, 7, 1e-4])[:, None]
    np.testing.assert_allclose(
        refined(returns, forecasts * units).alphas, refined(returns, forecasts).alphas
    )
    values, weights = forecasts[0], np.abs(forecasts[1])
    for score in (standard_scores, normal_scores):
        np.testing.assert_allclose(score(1e9 * (values + 5), weights / 1e9), score(values, weights))


def test_one_more_source_never_lowers_the_combined_ic(seed):
    found = combined(*world(seed), covered=np.tri(6, 5, -1, dtype=bool))
    assert found.asset_ics[0] == 0
    assert (np.diff(found.asset_ics) > -1e-12).all()
    assert found.asset_ics[-1] == pytest.approx(found.combined_ic)


def test_each_asset_gets_what_the_general_formula_gives_for_its_own_sources(seed, monkeypatch):
    monkeypatch.setattr(sources, "_BATCH", 400)
    returns, forecasts = world(seed, 1, 10)
    covered = np.random.default_rng(seed).random((20, 10)) < 0.7
    found = combined(returns, forecasts, np.tile(covered, (2, 1)))
    assert not found.contradicted.any()
    left = posterior_volatility(returns.std(), found.asset_ics)
    for asset, held in enumerate(covered, start=20):
        plain = refined(returns, forecasts[held])
        assert found.alphas[asset] == pytest.approx(plain.alphas[0])
        assert left[asset] ** 2 == pytest.approx(plain.posterior_covariance[0, 0])


def test_the_posterior_correlation_is_that_of_each_return_less_its_alpha(seed):
    prior = np.corrcoef(world(seed)[0])
    ics = np.random.default_rng(seed).uniform(0, 0.3, 3)
    cross = prior * ics
    joint = np.block([[prior, cross], [cross.T, prior]])
    errors = np.hstack([np.eye(3), -np.diag(ics)])
    covariance = errors @ joint @ errors.T
    spreads = np.sqrt(np.diag(covariance))
    np.testing.assert_allclose(
        posterior_correlation(prior, ics), covariance / np.outer(spreads, spreads)
    )
