import numpy as np
import pytest

from tests.reference import calibrated as plain
from treecast.core.distributions.base import walk_base
from treecast.core.distributions.decay import decayed_mean, decayed_sum
from treecast.core.distributions.shapes import quantiles_of

PROBABILITIES = np.array([0.01, 0.05, 0.3, 0.5, 0.95, 0.99])


@pytest.mark.parametrize("horizon", [1, 5])
def test_the_grid_gives_the_weighted_quantiles_and_ranks(horizon):
    outcomes = np.random.default_rng(0).gamma(2, size=3000) - 2
    outcomes[:20] = np.nan
    quantiles, ranks, cumulative = walk_base(outcomes, horizon, PROBABILITIES, outcomes)
    for row in (400, 1500, 2999):
        found = plain.base_rank(
            outcomes[: row + 1], horizon, np.append(quantiles[row], outcomes[row])
        )
        # The grid spreads each outcome over its cell, which matters less as they add up.
        assert found == pytest.approx([*PROBABILITIES, ranks[row]], abs=0.15 / np.sqrt(row))
    np.testing.assert_allclose(quantiles_of(cumulative, PROBABILITIES), quantiles[-1], rtol=1e-9)


def test_decayed_sums_skip_what_is_missing_or_too_new():
    values = np.array([4.0, np.nan, 2.0, 100.0])
    assert decayed_sum(values, 1, lag=1).tolist() == [0, 4, 2, 3]
    assert decayed_mean(values, 1, lag=1).tolist() == [0, 4, 4, 3 / 1.25]
    assert decayed_sum(values, 1, lag=9).tolist() == [0, 0, 0, 0]
