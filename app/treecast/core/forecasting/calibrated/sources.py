"""The three raw forecasts that the signals give of a standardised outcome."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.decay import HALF_LIFE, decayed_mean
from treecast.core.forecasting.calibrated.leaders import Leaders, filter_leaders
from treecast.core.forecasting.calibrated.levels import level_means
from treecast.core.forecasting.calibrated.regression import Ridge
from treecast.core.forecasting.course import Course

_SIGNAL_PENALTY = 20.0
_LARGEST_DEVIATIONS = 4.0  # the filter takes outcomes to be normal, so one crash must not decide


@dataclass(frozen=True)
class Sources:
    """The path's levels, the likely leaders, and a regression for signals that all act at once."""

    paths: Ints  # (n, max_levels)
    levels: dict[int, tuple[Floats, Floats]]  # per horizon, as `level_means` gives them
    leaders: Leaders
    deviation: Floats  # (n,) of a one-row outcome: the unit of the two one-row forecasts
    regression: Floats  # (n,)
    regression_terms: Floats  # (k,) on the last row

    @classmethod
    def of(cls, course: Course, scores: Floats, outcomes: dict[int, Floats]) -> Self:
        """`outcomes` are standardised and centred, and have horizon 1."""
        usable = course.columns.usable
        deviation = np.sqrt(np.maximum(decayed_mean(outcomes[1] ** 2, HALF_LIFE, 1), 1e-4))
        next_row = np.clip(outcomes[1] / deviation, -_LARGEST_DEVIATIONS, _LARGEST_DEVIATIONS)
        leaders = filter_leaders(scores, usable, course.trees, next_row)
        paths = course.paths(leaders.attachments)

        features = np.where(usable, scores, 0.0)
        ridge = Ridge(course.cadence.refit_every, signal_penalty=_SIGNAL_PENALTY)
        regression, weights = ridge.walk(features, next_row, 1)
        levels = level_means(scores, paths, outcomes)
        return cls(paths, levels, leaders, deviation, regression, weights * features[-1])

    @property
    def depths(self) -> Ints:
        """Per origin, its levels; 1 where there is no path."""
        return np.asarray(np.maximum((self.paths >= 0).sum(axis=1), 1))

    def raws(self, horizon: int) -> list[Floats]:
        """The mean of the levels, and the two one-row forecasts as if they held for every row."""
        means, _ = self.levels[horizon]
        path = np.where(self.paths >= 0, means, 0).sum(axis=1) / self.depths
        unit = np.sqrt(horizon) * self.deviation
        return [path, unit * self.leaders.forecasts, unit * self.regression]

    def contributions(self, horizon: int, trusts: Floats) -> Floats:
        """Per signal, its part in the last row's two one-row forecasts, under these `trusts`."""
        terms = trusts[1] * self.leaders.contributions + trusts[2] * self.regression_terms
        return np.asarray(np.sqrt(horizon) * self.deviation[-1] * terms)
