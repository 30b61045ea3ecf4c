"""What trading on a signal would have earned, with nothing but the past to go on."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from treecast.core.arrays import Floats

_LARGEST_SCORE = 3.0


def running_scores(values: Floats, least_values: int) -> Floats:
    """Each value against the mean and deviation of those so far; NaN until they are enough."""
    scores = np.full(len(values), np.nan)
    rows = np.flatnonzero(np.isfinite(values))
    if len(rows) < least_values:
        return scores
    counts = np.arange(1.0, len(rows) + 1)
    with np.errstate(all="ignore"):
        moves = values[rows] - values[rows[0]]
        means = moves.cumsum() / counts
        found = (moves - means) / np.sqrt((moves * moves).cumsum() / counts - means * means)
    scores[rows[least_values - 1 :]] = found[least_values - 1 :]
    return scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)


@dataclass(frozen=True)
class Market:
    """At each origin, a trader buys as much as the score says and holds it for `horizon` rows."""

    returns: Floats
    horizon: int

    @cached_property
    def surprises(self) -> Floats:
        """Per origin but the last, the next return less the mean so far."""
        means = self.returns.cumsum() / np.arange(1, len(self.returns) + 1)
        surprises: Floats = self.returns[1:] - means[:-1]
        return surprises / max(float(np.abs(surprises).max()), np.finfo(float).tiny)

    def t_statistic(self, scores: Floats, first: int = 0) -> float:
        """Of the mean gain per row from origin `first` on: the information ratio × √years.

        Gains are counted row by row, so overlapping outcomes need no correction.
        """
        opened = scores[first:-1]
        held = np.where(np.isnan(opened), 0, opened).cumsum()
        held[self.horizon :] -= held[: -self.horizon].copy()
        gains = held * self.surprises[first:]
        risk = gains.std() * np.sqrt(len(gains))
        return float(gains.sum() / risk) if risk > 0 else 0.0
