"""How much history a forecast needs."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from treecast.errors import Conflict


def rows_for_quantile(probability: float, horizon: int) -> int:
    """With these, one outcome is to be expected beyond the quantile."""
    tail = max(min(probability, 1 - probability), 1e-15)
    return math.ceil(round(1 / tail, 6)) + horizon


@dataclass(frozen=True)
class Needs:
    rows: int  # that the target has
    horizons: list[int]  # that were asked for
    needed: list[int]  # by each

    @property
    def met(self) -> list[int]:
        pairs = zip(self.horizons, self.needed, strict=True)
        return [horizon for horizon, needed in pairs if needed <= self.rows]

    def shortfall(self, horizon: int) -> str:
        """Of the first horizon asked for that reaches this one."""
        reach, needed = min(
            pair for pair in zip(self.horizons, self.needed, strict=True) if pair[0] >= horizon
        )
        return f"horizon {reach} needs {needed} rows of the target, which has {self.rows}"

    def require(self, horizon: int, probabilities: Iterable[float] = ()) -> None:
        """Refuse a horizon, or a quantile, that the history is too short to speak for."""
        if not 1 <= horizon <= max(self.horizons):
            raise Conflict(f"The model forecasts 1 to {max(self.horizons)} rows, not {horizon}.")
        if horizon > max(self.met, default=0):
            raise Conflict(f"Too little history: {self.shortfall(horizon)}. Load earlier data.")
        for probability in probabilities:
            if (needed := rows_for_quantile(probability, horizon)) > self.rows:
                raise Conflict(
                    f"Too little history: the {probability:.12g} quantile at horizon {horizon} "
                    f"needs {needed} rows of the target, which has {self.rows}. "
                    "Ask for a narrower coverage or a milder quantile, or load earlier data."
                )
