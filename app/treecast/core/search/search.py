"""Evolve signals on the early rows, and judge the best few on the rest."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from treecast.core.arrays import Floats
from treecast.core.evaluation.bootstrap import correlation
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.search.evolution import Breeding, evolve
from treecast.core.search.genes import Genes, complexity
from treecast.core.search.holdout import Candidate, Holdout, first_held_out_row
from treecast.core.search.trading import Market, running_scores
from treecast.core.signals.recipes import Recipe
from treecast.terms import Frequency

MAX_FINALISTS = 10
# In t-statistic: about what the best of many useless steps adds by luck.
_COST_OF_A_STEP = 0.8
_SAME_SIGNAL = 0.8


@dataclass(frozen=True)
class Problem:
    returns: Floats
    frequency: Frequency
    horizon: int
    genes: Genes
    column: Callable[[Recipe], Floats]  # per row, as it stood then; NaN where it has no value
    may_close_later: frozenset[str] = frozenset()  # than the target, on the same day


@dataclass(frozen=True)
class Findings:
    candidates: list[Candidate]  # by fitness in the search, so that the holdout chooses nothing
    tried: int
    cut: int  # the first held-out row


def search(problem: Problem, breeding: Breeding, progress: Callable[[float], None]) -> Findings:
    cadence = CADENCES[problem.frequency]
    cut = first_held_out_row(problem.returns, problem.frequency, problem.horizon)
    market = Market(problem.returns[:cut], problem.horizon)

    def scores(recipe: Recipe, rows: int = cut) -> Floats:
        return running_scores(problem.column(recipe)[:rows], cadence.burn_in)

    def fitness(recipe: Recipe) -> float:
        t_statistic = market.t_statistic(scores(recipe))
        return abs(t_statistic) - _COST_OF_A_STEP * complexity(recipe) if t_statistic else -math.inf

    evolved = evolve(problem.genes, fitness, breeding, progress)
    finalists = _unlike_each_other(evolved.best, scores)
    holdout = Holdout(
        problem.returns,
        problem.horizon,
        cut,
        cadence.rows_per_year,
        len(finalists),
        evolved.tried,
        problem.may_close_later,
    )
    rows = len(problem.returns)
    candidates = [holdout.examine(recipe, scores(recipe, rows)) for recipe in finalists]
    return Findings(candidates, evolved.tried, cut)


def _unlike_each_other(
    recipes: Iterable[Recipe], scores_of: Callable[[Recipe], Floats]
) -> list[Recipe]:
    chosen: dict[Recipe, Floats] = {}
    for recipe in recipes:
        scores = scores_of(recipe)
        varies = correlation(scores, scores) is not None
        likeness = (abs(correlation(scores, other) or 0) for other in chosen.values())
        if varies and max(likeness, default=0) < _SAME_SIGNAL:
            chosen[recipe] = scores
        if len(chosen) == MAX_FINALISTS:
            break
    return list(chosen)
