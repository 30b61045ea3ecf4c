import pytest

from treecast.core.evaluation.bootstrap import Correlation
from treecast.core.evaluation.verdicts import judge

MODEST = Correlation(0.09, (0.05, 0.13))
BELOW_ZERO = Correlation(-0.05, (-0.09, -0.01))


@pytest.mark.parametrize(
    ("forecasts", "horizon", "found", "r2", "verdict"),
    [
        (629, 21, MODEST, 0.01, "too_few"),
        (630, 21, MODEST, 0.01, "skill"),
        (900, 1, Correlation(), 0.0, "no_evidence"),
        (900, 1, Correlation(0.05, (-0.01, 0.11)), 0.01, "no_evidence"),
        (900, 1, Correlation(-0.05, (-0.11, 0.01)), -0.1, "no_evidence"),
        (900, 1, BELOW_ZERO, -0.001, "no_evidence"),
        (900, 1, BELOW_ZERO, -0.003, "negative"),
        (900, 1, Correlation(0.25, (0.19, 0.31)), 0.06, "skill"),
        (900, 1, Correlation(0.25, (0.21, 0.29)), 0.06, "suspicious"),
    ],
)
def test_the_verdict(forecasts, horizon, found, r2, verdict):
    assert judge(forecasts, horizon, found, r2).verdict == verdict


@pytest.mark.parametrize(
    ("delayed", "verdict"), [(0.031, "skill"), (0.029, "suspicious"), (None, "suspicious")]
)
def test_skill_that_loses_two_thirds_one_row_later_is_suspicious(delayed, verdict):
    judgement = judge(900, 1, MODEST, 0.01, Correlation(delayed))
    assert judgement.verdict == verdict
    assert ("`delay`" in judgement.reason) == (verdict == "suspicious")


def test_both_doubts_are_given():
    reason = judge(900, 1, Correlation(0.5, (0.4, 0.6)), 0.2, Correlation(0.0)).reason
    assert "leaks" in reason
    assert "`delay`" in reason
