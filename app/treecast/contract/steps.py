"""Signals that are made from stored series by a list of steps."""

from typing import Annotated, Literal, Self

from pydantic import Field, StrictInt

from treecast.contract.base import Id, Input

MAX_STEPS = 12
MAX_PERIODS = 10_000


class PeriodStep(Input):
    """Compares or averages the series' own values over time."""

    op: Literal["change", "growth", "mean", "lag"]
    periods: StrictInt = Field(ge=1, le=MAX_PERIODS, description="In the series' own frequency")


class _WithSeries(Input):
    series: Id = Field(description="The other series")
    steps: list[PeriodStep] = Field(
        default_factory=list,
        max_length=MAX_STEPS,
        description="Applied to the other series first",
        exclude_if=lambda steps: not steps,
    )


class PairStep(_WithSeries):
    """Subtracts another series, or divides by it."""

    op: Literal["minus", "over"]


class CorrelationStep(_WithSeries):
    """The rolling correlation with another series. A price that no step has changed is read as
    its return, on either side."""

    op: Literal["correlation"]
    periods: StrictInt = Field(ge=2, le=MAX_PERIODS, description="In the series' own frequency")


Step = Annotated[PeriodStep | PairStep | CorrelationStep, Field(discriminator="op")]


class SeriesSignal(Input):
    name: Id
    series: Id
    steps: list[Step] = Field(
        default_factory=list,
        max_length=MAX_STEPS,
        description="Run in order. With none, the signal is the series, or a price's return",
    )

    @classmethod
    def bare(cls, series_id: str) -> Self:
        return cls(name=series_id, series=series_id)

    @property
    def series_ids(self) -> set[str]:
        others = (step.series for step in self.steps if not isinstance(step, PeriodStep))
        return {self.series, *others}
