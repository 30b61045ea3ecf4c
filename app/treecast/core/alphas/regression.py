"""The forecasting formula with its inputs estimated from history."""

from dataclasses import dataclass

import numpy as np

from treecast.core.alphas.matrices import ROUNDING
from treecast.core.alphas.rule import rule_of_thumb
from treecast.core.arrays import Floats
from treecast.core.evaluation.bootstrap import Bounds, information_coefficient

_DEVIATIONS_IN_INTERVAL = 1.96
_MOST_UPDATES = 20_000
_SETTLED = 1e-12


@dataclass(frozen=True)
class Estimate:
    """Of `k` sources."""

    volatility: float
    scores: Floats  # (k,) of today's values
    deviations: Floats  # (k,) of the sources, in their own units
    correlation: Floats  # (k, k)
    sample_ics: Floats  # (k,)
    intervals: list[Bounds]  # 95%, of the sample ICs
    adjusted_ics: Floats  # (k,) shrunk

    @property
    def ics(self) -> Floats:
        return self.correlation @ self.adjusted_ics

    @property
    def alpha(self) -> float:
        return float(rule_of_thumb(np.array(self.volatility), self.adjusted_ics, self.scores).sum())

    @property
    def weights(self) -> Floats:
        """The regression's coefficients: alpha per unit of each source."""
        with np.errstate(all="ignore"):
            return self.volatility * self.adjusted_ics / self.deviations

    @property
    def combined_ic(self) -> float:
        return float(np.sqrt(np.clip(self.ics @ self.adjusted_ics, 0, 1)))


@np.errstate(over="ignore")
def estimate(sources: Floats, outcomes: Floats, today: Floats, horizon: int) -> Estimate:
    """Regress consecutive origins' `outcomes` (n,) on `sources` (n, k), which all vary."""
    # By a power of two, which is exact, so that no square overflows or vanishes.
    units = np.ldexp(0.5, np.frexp(np.abs(sources).max(axis=0))[1])
    scaled = sources / units
    means, spreads = scaled.mean(axis=0), scaled.std(axis=0)
    scores = (scaled - means) / spreads
    correlation = np.clip(scores.T @ scores / len(scores), -1, 1)
    np.fill_diagonal(correlation, 1)

    found = [information_coefficient(column, outcomes, horizon) for column in scores.T]
    sample_ics = np.array([each.ic or 0.0 for each in found])
    intervals = [each.interval or (-1.0, 1.0) for each in found]
    half_widths = np.abs(np.reshape(intervals, (-1, 2)) - sample_ics[:, None]).min(axis=1)
    # An IC that is high by luck has a narrow interval, but luck itself errs by 1/√n.
    errors = np.maximum(half_widths / _DEVIATIONS_IN_INTERVAL, len(outcomes) ** -0.5)
    return Estimate(
        volatility=float(outcomes.std()),
        scores=(today / units - means) / spreads,
        deviations=spreads * units,
        correlation=correlation,
        sample_ics=sample_ics,
        intervals=intervals,
        adjusted_ics=shrunk_weights(sample_ics, errors, correlation),
    )


def shrunk_weights(ics: Floats, errors: Floats, correlation: Floats) -> Floats:
    """ρ⁻¹ IC, with what each source adds to the others shrunk by its standard error.

    A source whose IC, net of the others, is `x` gets x · max(0, 1 − error² / x²): the empirical
    Bayes estimate. Shrinking each IC alone and then inverting ρ would turn the small differences
    that this makes between near-duplicates, such as lags, into huge opposite weights. So the
    weights are updated one at a time, the one that would move most first, until none moves.
    """
    if not len(ics):
        return ics
    # The best of many sources looks good by chance, so the bar rises with their number.
    distinct = np.linalg.matrix_rank(correlation, ROUNDING, hermitian=True)
    bars = errors * max(np.sqrt(2 * np.log(distinct)), 1)
    weights, unexplained = np.zeros(len(ics)), ics.copy()
    for _ in range(_MOST_UPDATES):
        net = unexplained + weights
        passes = np.abs(net) > bars
        moves = np.where(passes, net - bars**2 / np.where(passes, net, 1), 0) - weights
        source = np.abs(moves).argmax()
        if abs(moves[source]) < _SETTLED:
            break
        weights[source] += moves[source]
        unexplained -= correlation[source] * moves[source]
    return weights
