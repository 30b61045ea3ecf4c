import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from treecast.core.search.trading import Market, running_scores


def test_scores_are_those_of_an_expanding_window():
    values = np.random.default_rng(0).standard_t(3, 300)
    values[:7] = values[100:120] = np.nan
    so_far = pd.Series(values).expanding(20)
    expected = ((values - so_far.mean()) / so_far.std(ddof=0)).clip(-3, 3)
    assert_allclose(running_scores(values, 20), expected)
    assert_allclose(running_scores(1e9 + values, 20), expected, atol=1e-5)


@pytest.mark.parametrize("values", [np.ones(50), np.full(50, np.nan), np.arange(5.0)])
def test_a_signal_that_never_varies_or_is_too_short_earns_nothing(values):
    market = Market(np.random.default_rng(0).normal(0, 0.01, len(values)), 1)
    assert market.t_statistic(running_scores(values, 20)) == 0


@pytest.mark.parametrize(("horizon", "first"), [(1, 0), (5, 0), (21, 150)])
def test_the_t_statistic_is_that_of_overlapping_positions(horizon, first):
    returns, scores = np.random.default_rng(1).standard_normal((2, 300))
    gains = [
        scores[max(first, row + 1 - horizon) : row + 1].sum()
        * (returns[row + 1] - returns[: row + 1].mean())
        for row in range(first, 299)
    ]
    expected = np.mean(gains) / np.std(gains) * np.sqrt(len(gains))
    assert Market(returns, horizon).t_statistic(scores, first) == pytest.approx(expected)
