"""What either preset predicts, for some origins at one horizon."""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats


@dataclass(frozen=True)
class Prediction:
    """One row per origin. Columns past an origin's last level repeat it."""

    estimate: Floats  # (n,)
    quantiles: Floats  # (n, probabilities)
    rank: Floats  # (n,) the probability of no more than a given outcome
    level_estimate: Floats  # (n, max_levels)
    level_lower: Floats
    level_upper: Floats

    def __post_init__(self) -> None:
        # A holder can lose no more than everything.
        for returns in (
            self.estimate, self.quantiles, self.level_estimate, self.level_lower, self.level_upper
        ):  # fmt: skip
            np.maximum(returns, -1.0, out=returns)
