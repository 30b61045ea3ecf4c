import numpy as np
import pytest

from treecast.core.search.holdout import Holdout, first_held_out_row
from treecast.core.signals.recipes import Recipe
from treecast.errors import Conflict

ROWS, CUT = 3000, 2100


def examine(search_ic, holdout_ic, tried=1000, finalists=10, may_close_later=()):
    """A fast signal with exactly these correlations with the next return."""
    scores, noise = np.random.default_rng(0).standard_normal((2, ROWS))
    for part, ic in ((slice(CUT), search_ic), (slice(CUT, None), holdout_ic)):
        noise[part] += (ic - np.polyfit(scores[part], noise[part], 1)[0]) * scores[part]
    returns = 0.01 * np.r_[0, noise[:-1]]
    return Holdout(returns, 1, CUT, 252, finalists, tried, frozenset(may_close_later)).examine(
        Recipe("a"), scores
    )


def test_a_negative_relation_is_reported_with_its_direction():
    found = examine(-0.15, -0.15)
    assert (found.direction, found.judgement.verdict) == (-1, "skill")
    assert (found.search_ic, found.holdout_ic) == pytest.approx((0.15, 0.15), abs=0.01)
    assert found.holdout_ir == pytest.approx(0.15 * np.sqrt(252), rel=0.1)


@pytest.mark.parametrize("holdout_ic", [0, -0.15])
def test_a_relation_that_ends_or_turns_round_is_no_skill(holdout_ic):
    assert examine(0.15, holdout_ic).judgement.verdict == "no_evidence"


def test_the_verdict_allows_for_the_finalists():
    assert examine(0.15, 0.08, finalists=1).judgement.verdict == "skill"
    assert examine(0.15, 0.08, finalists=10).judgement.verdict == "no_evidence"


def test_the_verdict_allows_for_all_that_were_tried():
    assert examine(0.05, 0.12, tried=10).judgement.verdict == "skill"
    judgement = examine(0.05, 0.12, tried=5000).judgement
    assert judgement.verdict == "no_evidence"
    assert "5,000 signals tried" in judgement.reason


def test_a_signal_that_is_too_good_or_only_good_on_the_day_is_suspicious():
    assert examine(0.6, 0.6).judgement.verdict == "suspicious"
    assert "`delay`" in examine(0.15, 0.15, may_close_later=["a"]).judgement.reason
    assert examine(0.15, 0.15, may_close_later=["b"]).judgement.verdict == "skill"


def test_a_target_that_allows_no_search_is_refused():
    with pytest.raises(Conflict, match=r"has 199 rows.*needs 200"):
        first_held_out_row(np.arange(199.0), "daily", 1)
    with pytest.raises(Conflict, match="constant"):
        first_held_out_row(np.zeros(500), "daily", 1)
