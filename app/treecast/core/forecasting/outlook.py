"""What a preset keeps of its last step: enough for any coverage and horizon, with no refit."""

from dataclasses import dataclass
from typing import Any, Protocol, Self

from treecast.core.arrays import Floats
from treecast.core.distributions.prediction import Prediction
from treecast.core.forecasting.summary import Leader


@dataclass(frozen=True)
class View:
    """The last step at one horizon."""

    prediction: Prediction  # of one origin; its rank is that of a return of zero
    volatility: float
    usual_alpha: float  # the deviation of `estimate − naive` that past steps would give today
    observations: list[float]  # per level
    fallbacks: list[bool]
    leaders: list[Leader]


class Outlook(Protocol):
    """A dataclass of plain values and arrays, whose module imports NumPy alone."""

    def view(self, horizon: int, coverage: float, probabilities: Floats) -> View: ...

    @classmethod
    def from_fields(cls, fields: dict[str, Any]) -> Self:
        """From its fields as JSON gives them back."""
