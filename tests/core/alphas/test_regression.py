import numpy as np
import pytest

from treecast.core.alphas.regression import estimate, shrunk_weights
from treecast.core.forecasting.outcomes import outcomes


def planted(seed, rows=2000, sources=3):
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, sources)) + random.normal(size=(rows, 1))
    return values, 0.15 * values[:, 0] - 0.1 * values[:, 1] + random.normal(size=rows)


@pytest.mark.parametrize(("ic", "shrunk"), [(0.1, 0.075), (-0.1, -0.075), (0.04, 0), (0.5, 0.495)])
def test_an_ic_loses_the_share_of_its_square_that_is_noise(ic, shrunk):
    assert shrunk_weights(np.array([ic]), np.array([0.05]), np.eye(1)) == pytest.approx([shrunk])


def test_with_a_long_history_the_weights_are_those_of_least_squares():
    values, realized = planted(0, rows=100_000, sources=2)
    plain = np.linalg.lstsq(np.column_stack([values, np.ones(len(values))]), realized)[0]
    np.testing.assert_allclose(estimate(values, realized, values[0], 1).weights, plain[:2], 0.01)


@pytest.mark.parametrize("seed", range(4))
def test_order_and_units_change_nothing_and_a_duplicate_counts_once(seed):
    values, realized = planted(seed)
    alpha = estimate(values, realized, values[0], 1).alpha
    assert alpha != 0
    changed = values[:, ::-1] * [1e300, -1e-300, 1] + [0, 0, 1e9]
    assert estimate(changed, realized, changed[0], 1).alpha == pytest.approx(alpha, 1e-4)
    doubled = np.column_stack([values, -2 * values[:, 0], values[:, 1]])
    assert estimate(doubled, realized, doubled[0], 1).alpha == pytest.approx(alpha, 1e-6)


def test_slow_noise_and_its_lags_keep_little_of_what_least_squares_would_claim():
    shrunk, plain = [], []
    for seed in range(20):
        random = np.random.default_rng(seed)
        slow = random.normal(size=(3004, 3)).cumsum(axis=0)
        values = np.hstack([slow[lag : lag + 2979] for lag in range(4)])
        realized = outcomes(random.normal(0, 0.01, 3000), 21)[:2979]
        found = estimate(values, realized, values[-1], 21)
        shrunk.append(found.combined_ic)
        plain.append(
            (found.sample_ics @ np.linalg.solve(found.correlation, found.sample_ics)) ** 0.5
        )
    assert np.mean(shrunk) < 0.2 * np.mean(plain)


@pytest.mark.parametrize("rows", [40, 300])
def test_a_hundred_sources_of_noise_claim_next_to_no_skill(rows):
    noise = np.random.default_rng(0).normal(size=(8, rows, 101))
    claimed = [estimate(each[:, 1:], each[:, 0], each[0, 1:], 1).combined_ic for each in noise]
    assert np.median(claimed) < 0.03
    assert np.mean(claimed) < 0.4 / rows**0.5
