"""The signal definitions that a search may reach, and its random moves among them.

Draws come from the `random` module, as DEAP's do, so that one seed fixes both.
"""

import random
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile

from treecast.core.forecasting.cadence import CADENCES
from treecast.core.signals.recipes import Recipe, Step
from treecast.terms import Frequency, Op

MAX_STEPS = 3
_OWN_OPS: tuple[Op, ...] = ("change", "growth", "mean", "lag")
_PAIR_OPS: tuple[Op, ...] = ("minus", "over", "correlation")
_LEAST_PERIODS = {"change": 1, "growth": 1, "lag": 1, "mean": 2, "correlation": 3}
_USUAL_PERIODS = (1, 3, 8, 21, 63)
# One lag of a fast series says nothing of the next, so evolution cannot climb to it.
_EVERY_LAG = (*range(1, 22), 63)
_FEWEST_CHOICES = 12


@dataclass(frozen=True)
class Genes:
    frequencies: Mapping[str, Frequency]  # of each series that may be used

    @cached_property
    def series(self) -> list[str]:
        return sorted(self.frequencies)

    def founders(self) -> Iterator[Recipe]:
        """Each series alone and under its plainest steps, so that none is missed by chance."""
        for series in self.series:
            yield Recipe(series)
            for op in _OWN_OPS:
                for periods in _EVERY_LAG if op == "lag" else _USUAL_PERIODS:
                    if _LEAST_PERIODS[op] <= periods <= self._longest(series):
                        yield Recipe(series, (Step(op, periods),))

    def stranger(self) -> Recipe:
        series = random.choice(self.series)
        return _recipe(series, [self._step(series) for _ in range(random.randint(1, 2))])

    def mutate(self, recipe: Recipe) -> Recipe:
        series, steps = recipe.series, list(recipe.steps)
        moves = ["series", "stranger"]
        moves += ["add"] * 3 * (len(steps) < MAX_STEPS)
        moves += ["drop", "swap", "tune", "tune", "tune"] * bool(steps)
        at = random.randrange(len(steps)) if steps else 0
        match random.choice(moves):
            case "stranger":
                return self.stranger()
            case "series":
                series = random.choice(self.series)
            case "add":
                steps.insert(random.randint(0, len(steps)), self._step(series))
            case "drop":
                del steps[at]
            case "swap":
                steps[at] = self._step(series)
            case "tune":
                steps[at] = self._tuned(series, steps[at])
        return _recipe(series, steps)

    def cross(self, first: Recipe, second: Recipe) -> Recipe:
        """The first's series and early steps, then the second's late steps or the second itself."""
        early = first.steps[: random.randint(0, len(first.steps))]
        late = second.steps[random.randint(0, len(second.steps)) :]
        if not late and not any(step.other for step in second.steps):
            late = (Step(random.choice(("minus", "over")), other=second),)
        return _recipe(first.series, (early + late)[:MAX_STEPS])

    def _step(self, series: str) -> Step:
        op = random.choice(_OWN_OPS + _PAIR_OPS * (len(self.series) > 1))
        periods = 0
        if op in _LEAST_PERIODS:
            # Even in the logarithm: 2 against 3 matters more than 200 against 201.
            periods = max(_LEAST_PERIODS[op], int((self._longest(series) + 1) ** random.random()))
        return Step(op, periods, Recipe(random.choice(self.series)) if op in _PAIR_OPS else None)

    def _tuned(self, series: str, step: Step) -> Step:
        if not step.periods:
            return replace(step, other=Recipe(random.choice(self.series)))
        shift = random.choice((-1, 1)) * random.randint(1, 1 + step.periods // 2)
        periods = min(max(step.periods + shift, _LEAST_PERIODS[step.op]), self._longest(series))
        return replace(step, periods=periods)

    def _longest(self, series: str) -> int:
        return max(CADENCES[self.frequencies[series]].rows_per_year, _FEWEST_CHOICES)


def _recipe(series: str, steps: Iterable[Step]) -> Recipe:
    """Less any opening step that pairs the series with itself: that leaves only rounding."""
    return Recipe(series, tuple(dropwhile(lambda step: step.other == Recipe(series), steps)))


def complexity(recipe: Recipe) -> int:
    return sum(1 + (complexity(step.other) if step.other else 0) for step in recipe.steps)
