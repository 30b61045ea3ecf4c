import numpy as np
import pytest
import scoringrules
from scipy import stats

from treecast.core.distributions.scoring import CRPS_PROBABILITIES, crps

OUTCOMES = np.random.default_rng(0).standard_normal(2000)
NORMAL = np.tile(stats.norm.ppf(CRPS_PROBABILITIES), (len(OUTCOMES), 1))


def test_crps_equals_scoringrules_on_the_same_quantiles():
    expected = scoringrules.crps_quantile(OUTCOMES, NORMAL, CRPS_PROBABILITIES, backend="numpy")
    np.testing.assert_allclose(crps(NORMAL, OUTCOMES), expected, rtol=1e-12)


def test_crps_is_a_twentieth_above_the_exact_integral():
    exact = scoringrules.crps_normal(OUTCOMES, 0.0, 1.0, backend="numpy").mean()
    assert crps(NORMAL, OUTCOMES).mean() == pytest.approx(exact * 20 / 19, rel=0.01)


def test_an_unknown_outcome_has_no_score():
    assert np.isnan(crps(NORMAL[:1], np.array([np.nan]))).all()
