"""The constants that depend on how often the target has a row."""

import math
from dataclasses import dataclass

from treecast.terms import Frequency


@dataclass(frozen=True)
class Cadence:
    """All but the first are in rows."""

    rows_per_year: int
    window: int
    refresh_every: int
    least_rows: int  # for a calibrated forecast of one row ...
    rows_per_step: float  # ... and more for each further row of horizon
    burn_in: int  # before the first origin that is learnt from
    size_half_lives: tuple[float, ...]
    trend_half_lives: tuple[float, ...]
    refit_every: int

    def rows_needed(self, horizon: int) -> int:
        return self.least_rows + math.ceil(self.rows_per_step * (horizon - 1))


CADENCES: dict[Frequency, Cadence] = {
    "daily": Cadence(252, 250, 5, 60, 9.5, 20, (1, 4, 16, 64, 256), (3, 20), 50),
    "weekly": Cadence(52, 104, 1, 40, 8, 10, (1, 4, 13, 52), (1, 5), 26),
    "monthly": Cadence(12, 60, 1, 24, 6, 6, (1, 3, 12, 48), (1, 3), 12),
    "quarterly": Cadence(4, 40, 1, 24, 6, 6, (1, 4, 16, 48), (1, 3), 12),
    "annual": Cadence(1, 20, 1, 24, 6, 6, (3, 12, 48), (1, 3), 12),
}
