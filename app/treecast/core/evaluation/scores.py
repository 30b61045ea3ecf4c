"""How each origin's predictive distribution fared, whoever made it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.distributions.scoring import CRPS_PROBABILITIES, central_probabilities, crps
from treecast.core.evaluation.expanding import expanding_quantiles
from treecast.core.forecasting.outcomes import outcomes
from treecast.core.forecasting.steps import Steps


@dataclass(frozen=True)
class Scores:
    """One entry per row of the panel."""

    crps: Floats  # NaN where there is no forecast, or no outcome yet
    covered: Bools

    @classmethod
    def of_steps(cls, steps: Steps, rows: int) -> Self:
        scores = cls(np.full(rows, np.nan), np.zeros(rows, dtype=bool))
        scores.crps[steps.rows] = steps.crps
        scores.covered[steps.rows] = covers(steps.lower, steps.upper, steps.realized)
        return scores

    @classmethod
    def of_quantiles(cls, quantiles: Floats, realized: Floats) -> Self:
        """`quantiles` are at `scored_probabilities`."""
        lower, upper = quantiles[:, -2:].T
        return cls(crps(quantiles[:, :-2], realized), covers(lower, upper, realized))

    def among(self, rows: Ints) -> Ints:
        """Those of `rows` that have a score."""
        return rows[np.isfinite(self.crps[rows])]


def scored_probabilities(coverage: float) -> Floats:
    """Those of the CRPS, then the interval's ends."""
    return np.append(CRPS_PROBABILITIES, central_probabilities(coverage))


def covers(lower: Floats, upper: Floats, realized: Floats) -> Bools:
    return (lower <= realized) & (realized <= upper)


def historical_scores(returns: Floats, horizon: int, coverage: float) -> Scores:
    """Of the forecast that is every outcome known at the origin, equally weighted."""
    realized = outcomes(returns, horizon)
    probabilities = scored_probabilities(coverage)
    quantiles = np.full((len(returns), len(probabilities)), np.nan)
    quantiles[horizon:] = expanding_quantiles(realized[:-horizon], probabilities)
    return Scores.of_quantiles(quantiles, realized)


def gain(scores: Scores, baseline: Scores, rows: Ints) -> float | None:
    """1 − the ratio of their CRPS, over those of `rows` that both have scored."""
    shared = baseline.among(scores.among(rows))
    return reduction(scores.crps[shared], baseline.crps[shared])


def reduction(losses: Floats, baseline_losses: Floats) -> float | None:
    total = baseline_losses.sum()
    return float(1 - losses.sum() / total) if total > 0 else None


def mean(values: Floats | Bools) -> float | None:
    return float(values.mean()) if len(values) else None
