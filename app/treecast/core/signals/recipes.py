"""How a signal is made from series."""

from dataclasses import dataclass

from treecast.terms import Op


@dataclass(frozen=True)
class Step:
    op: Op
    periods: int = 0  # for all but `minus` and `over`
    other: "Recipe | None" = None  # for `minus`, `over` and `correlation`


@dataclass(frozen=True)
class Recipe:
    """A series and the steps that run on it, in order."""

    series: str
    steps: tuple[Step, ...] = ()

    @property
    def others(self) -> list["Recipe"]:
        return [step.other for step in self.steps if step.other is not None]
