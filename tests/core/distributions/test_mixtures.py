import numpy as np
import pytest

from treecast.core.distributions.mixtures import mix
from treecast.core.distributions.samples import Samples
from treecast.core.kernels import kernel

PROBABILITIES = np.array([0.01, 0.05, 0.5, 0.95, 0.99])
RETURNS = np.sort(0.002 * np.random.default_rng(0).standard_t(4, 250))
DEPTHS = (1 + (np.arange(250) % 3 == 0) * (RETURNS > -0.001)).astype(np.int8)
SAMPLES = Samples(RETURNS[None], DEPTHS[None], np.array([2]))


@pytest.mark.parametrize("horizon", [2, 21, 260])
def test_a_longer_horizon_is_the_sum_of_that_many_draws(horizon):
    random = np.random.default_rng(1)
    sums = np.array(
        [random.choice(RETURNS[level < DEPTHS], (horizon, 40_000)).sum(axis=0) for level in (0, 1)]
    )
    prediction, mean, deviation = mix(SAMPLES, 2, horizon, 0.9, PROBABILITIES, np.zeros(1))

    def share_below(draws, values):
        return (draws.reshape(-1, 1) <= values).mean(axis=0)

    assert share_below(sums, prediction.quantiles[0]) == pytest.approx(PROBABILITIES, abs=0.006)
    assert share_below(sums, 0) == pytest.approx(prediction.rank, abs=0.006)
    for level, draws in enumerate(sums):
        ends = [prediction.level_lower[0, level], prediction.level_upper[0, level]]
        assert share_below(draws, ends) == pytest.approx([0.05, 0.95], abs=0.004)
    assert (mean[0], deviation[0]) == pytest.approx((sums.mean(), sums.std()), rel=0.03)


@pytest.mark.parametrize("horizon", [1, 5])
def test_compiled_and_plain_code_agree(horizon):
    arguments = SAMPLES, 3, horizon, 0.8, PROBABILITIES, np.zeros(1)
    plain, compiled = mix(*arguments)[0], mix(*arguments, kernel)[0]
    for name, expected in vars(plain).items():
        np.testing.assert_allclose(getattr(compiled, name), expected, atol=1e-10)


def test_a_sample_of_one_return_sums_to_one_value():
    samples = Samples(np.array([[0.01, 0.02]]), np.array([[0, 1]], np.int8), np.array([1]))
    prediction, _, _ = mix(samples, 1, 5, 0.9, PROBABILITIES, np.zeros(1))
    assert prediction.quantiles[0] == pytest.approx([0.1] * 5, abs=1e-12)
