"""The verdict on a search's finalist, from the rows that the search never saw."""

import math
from dataclasses import dataclass, replace
from statistics import NormalDist

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.evaluation.bootstrap import Bounds, correlation, information_coefficient
from treecast.core.evaluation.verdicts import Judgement, judge
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.forecasting.outcomes import outcomes
from treecast.core.search.trading import Market
from treecast.core.signals.recipes import Recipe
from treecast.errors import Conflict
from treecast.terms import Frequency

HOLDOUT_PERCENT = 30
FALSE_ALARMS = 0.05


def first_held_out_row(returns: Floats, frequency: Frequency, horizon: int) -> int:
    """Raises `Conflict` if the target allows no search."""
    needed = math.ceil(CADENCES[frequency].rows_needed(horizon) * 100 / HOLDOUT_PERCENT)
    if len(returns) < needed:
        raise Conflict(
            f"The target has {len(returns)} rows, and a search at a horizon of {horizon} needs "
            f"{needed}. Upload more history, or ask for a shorter horizon."
        )
    cut = len(returns) - len(returns) * HOLDOUT_PERCENT // 100
    if returns[:cut].min() == returns[:cut].max():
        raise Conflict("The target's returns are constant, so there is nothing to search for.")
    return cut


@dataclass(frozen=True)
class Candidate:
    """Every figure is for the signal times `direction`, the sign that the search rows chose."""

    recipe: Recipe
    direction: int
    search_ic: float | None
    search_ir: float
    holdout_ic: float | None
    holdout_ic_interval: Bounds | None
    holdout_ir: float
    judgement: Judgement


@dataclass(frozen=True)
class Holdout:
    """The search saw the first `cut` rows, so no outcome that it scored reaches the others."""

    returns: Floats
    horizon: int
    cut: int
    rows_per_year: int
    finalists: int
    tried: int
    may_close_later: frozenset[str]  # series whose signals are also tried one row later

    def examine(self, recipe: Recipe, scores: Floats) -> Candidate:
        cut, horizon = self.cut, self.horizon
        search_t = Market(self.returns[:cut], horizon).t_statistic(scores[:cut])
        direction = -1 if search_t < 0 else 1
        scores, search_t = direction * scores, abs(search_t)
        holdout_t = Market(self.returns, horizon).t_statistic(scores, cut)

        realized = outcomes(self.returns, horizon)[cut:]
        confidence = 1 - FALSE_ALARMS / self.finalists
        found = information_coefficient(scores[cut:], realized, horizon, confidence)
        delayed = None
        if any(part.series in self.may_close_later for part in (recipe, *recipe.others)):
            delayed = information_coefficient(scores[cut - 1 : -1], realized, horizon)
        scored = int(np.isfinite(scores[cut:] + realized).sum())
        judgement = judge(scored, horizon, found, None, delayed)
        return Candidate(
            recipe,
            direction,
            correlation(scores[:cut], outcomes(self.returns[:cut], horizon)),
            search_t / math.sqrt(cut / self.rows_per_year),
            found.ic,
            found.interval,
            holdout_t / math.sqrt((len(scores) - cut) / self.rows_per_year),
            self._allow_for_luck(judgement, max(search_t, holdout_t)),
        )

    def _allow_for_luck(self, judgement: Judgement, t_statistic: float) -> Judgement:
        """A claim must also beat the luckiest of all that were tried, on either stretch."""
        needed = -NormalDist().inv_cdf(FALSE_ALARMS / 2 / self.tried)
        if judgement.verdict not in ("skill", "suspicious") or t_statistic > needed:
            return judgement
        return replace(
            judgement,
            verdict="no_evidence",
            reason=f"The held-out IC is above zero, but the best t-statistic is {t_statistic:.1f}, "
            f"and luck alone could give {needed:.1f} among the {self.tried:,} signals tried.",
        )
