"""Each recursion of the calibrated preset beside its plain definition."""

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from tests.reference import calibrated as plain
from tests.support.panels import ragged_panel, random_panel
from treecast.core.forecasting.calibrated.leaders import filter_leaders
from treecast.core.forecasting.calibrated.levels import level_means
from treecast.core.forecasting.calibrated.regression import Ridge
from treecast.core.forecasting.calibrated.scores import score
from treecast.core.forecasting.calibrated.trust import trust
from treecast.core.forecasting.outcomes import naive_returns, outcomes
from treecast.core.tree.columns import Columns
from treecast.core.tree.growth import Trees


def test_scores():
    panel = ragged_panel(1)
    np.testing.assert_allclose(score(Columns.of(panel, 40)), plain.scores(panel.values), atol=1e-9)


@pytest.mark.parametrize("panel", [ragged_panel(2), random_panel(3, signals=1)])
def test_the_filter_of_leaders(panel):
    columns = Columns.of(panel, 40)
    trees, scores = Trees.grow(columns, 40, 5, "upside"), score(columns)
    following = 100 * outcomes(panel.returns, 1)
    following[:20] = np.nan
    found = filter_leaders(scores, columns.usable, trees, following)
    probabilities, forecasts = plain.leaders(
        scores, columns.usable, trees.parents[trees.in_force], following
    )
    np.testing.assert_allclose(found.forecasts, forecasts, atol=1e-12)
    np.testing.assert_allclose(found.probabilities, probabilities[-1], atol=1e-12)
    assert found.contributions.sum() == pytest.approx(forecasts[-1])
    assert found.attachments[41:].tolist() == probabilities[41:].argmax(axis=1).tolist()


@pytest.mark.parametrize("horizon", [1, 21])
def test_levels(horizon):
    panel = ragged_panel(4, 2400)
    scores, realized = score(Columns.of(panel, 40)), 100 * outcomes(panel.returns, horizon)
    paths = np.tile([0, 2, 6, -1], (2400, 1))
    means, observations = level_means(scores, paths, {horizon: realized})[horizon]
    for row in (30, 1300, 2399):
        expected, counts = plain.levels(scores[: row + 1], [0, 2, 6], realized, horizon)
        assert means[row] == pytest.approx([*expected, expected[-1]], abs=1e-5)
    assert observations[:3] == pytest.approx(counts, rel=1e-4)


@pytest.mark.parametrize("horizon", [1, 70])
def test_ridge(horizon):
    panel = random_panel(5, 630, 4)
    targets = outcomes(panel.returns, horizon)
    targets[:20] = np.nan
    fitted, _ = Ridge(50, (1.0, 2.0), signal_penalty=3.0).walk(panel.values, targets, horizon)
    for row in (100, 600):
        weights = plain.ridge(panel.values, targets, horizon, row, 50, [1, 2, 6, 6])
        np.testing.assert_allclose(fitted[row : row + 50], panel.values[row : row + 50] @ weights)


@pytest.mark.parametrize("horizon", [1, 70])
def test_ridge_with_the_laplace_loss(horizon):
    panel = random_panel(6, 630, 4)
    features = (panel.values - panel.values.mean(axis=0)) / panel.values.std(axis=0)
    sizes = 300 * np.abs(outcomes(panel.returns, horizon)) / horizon**0.5
    sizes[:20] = np.nan
    fitted, _ = Ridge(50, (10.0, 20.0), 30.0, "laplace").walk(features, sizes, horizon)
    expected = plain.log_scales(features, sizes, horizon, 50, [10, 20, 60, 60])
    assert expected[100:].std() > 0.01
    np.testing.assert_allclose(fitted, expected, atol=1e-12)


def test_trust_is_the_bounded_ridge_slope():
    random = np.random.default_rng(6)
    raws = random.standard_normal((3, 500)) + 0.5 * random.standard_normal(500)
    realized = [0.5, -0.4, 1.5] @ raws + random.standard_normal(500)
    roots = np.sqrt(plain.ages(495, 1500) / 5)
    design = np.vstack([(roots * raws[:, :495]).T, np.diag([5, 4, 3])])
    expected = lsq_linear(design, np.append(roots * realized[:495], [0, 0, 0]), (0, 1)).x
    assert trust(list(raws), realized, 5, [25, 16, 9])[:, -1] == pytest.approx(expected, abs=1e-4)


def test_outcomes_compound_and_are_unknown_until_they_end():
    found = outcomes(np.array([0.5, 0.1, -0.1, 0.2]), 2)
    np.testing.assert_allclose(found, [-0.01, 0.08, np.nan, np.nan])


def test_the_naive_forecast_is_the_shrunk_mean_or_the_consensus():
    returns = np.array([0.02, 0.04])
    assert naive_returns(returns, 12, None) == pytest.approx([0.02 / 121, 0.06 / 122])
    assert naive_returns(returns, 12, 0.06) == pytest.approx([0.005, 0.005])
