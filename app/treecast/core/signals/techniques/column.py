"""A technique's walk through history: refit on a schedule, and filter in between."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.signals.techniques.sample import FitFailed, Sample, scale
from treecast.core.signals.techniques.schedule import Schedule, Stretch, has_input
from treecast.core.signals.techniques.technique import Technique

# By key: a fit's parameters, a finished stretch's forecasts, or why there are none.
Fits = dict[str, Floats | str]


@dataclass(frozen=True)
class Failure:
    stretch: Stretch
    reason: str


@dataclass(frozen=True)
class Column:
    values: Floats  # NaN before the first fit, while a failed one is in force, and without inputs
    failures: list[Failure]


@dataclass(frozen=True)
class WalkForward:
    technique: Technique
    schedule: Schedule
    returns: Floats  # (n,)
    inputs: Floats  # (n, k); NaN where there is no value

    @cached_property
    def stretches(self) -> list[Stretch]:
        return list(self.schedule.stretches(self.technique, self.returns, self.inputs))

    @property
    def keys(self) -> list[str]:
        """All that `column` may look up."""
        pairs = ((stretch.fit_key, stretch.forecasts_key) for stretch in self.stretches)
        return [key for pair in pairs for key in pair if key]

    def column(self, fits: Fits, progress: Callable[[], None] | None = None) -> Column:
        """Only what `fits` lacks is computed, and that is added to it."""
        values = np.full(len(self.returns), np.nan)
        failures = []
        for stretch in self.stretches:
            if progress:
                progress()
            forecasts = self._forecasts(stretch, fits)
            if isinstance(forecasts, str):
                failures.append(Failure(stretch, forecasts))
            else:
                values[stretch.start : stretch.stop] = forecasts
        values[~(has_input(self.inputs) & np.isfinite(values))] = np.nan
        return Column(values, failures)

    def _forecasts(self, stretch: Stretch, fits: Fits) -> Floats | str:
        @cache
        def sample() -> Sample:
            rows, known = slice(stretch.oldest, stretch.stop), stretch.start + 1 - stretch.oldest
            return scale(self.returns[rows], self.inputs[rows], known, self.schedule.least_values)

        def fit() -> Floats:
            parameters = self.technique.fit(sample().history)
            if not np.isfinite(parameters).all():
                raise FitFailed("its parameters are not finite")
            return parameters

        parameters = _recall(fits, stretch.fit_key, fit)
        if isinstance(parameters, str):
            return parameters
        return _recall(
            fits, stretch.forecasts_key, lambda: self.technique.forecast(parameters, sample())
        )


def _recall(fits: Fits, key: str | None, compute: Callable[[], Floats]) -> Floats | str:
    if key is None:
        return _attempt(compute)
    if key not in fits:
        fits[key] = _attempt(compute)
    return fits[key]


def _attempt(compute: Callable[[], Floats]) -> Floats | str:
    # The libraries warn of every early stop and stray step; results are checked instead.
    with warnings.catch_warnings(action="ignore"):
        try:
            return compute()
        except (FitFailed, ValueError, ArithmeticError) as error:
            return str(error)
