"""How far to believe raw forecasts: as far as their own record bears out (Grinold and Kahn)."""

from collections.abc import Sequence

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, decayed_sum

_SWEEPS = 8


def trust(
    raws: Sequence[Floats],
    outcomes: Floats,
    horizon: int,
    doubts: Sequence[float],
    prior: float = 0.0,
) -> Floats:
    """(forecasts, origins): the slopes of the known outcomes on the raw forecasts, within [0, 1].

    They are fitted together, so that forecasts which say the same share one trust. A doubt is the
    sum of squared forecasts at which their record counts as much as the `prior` slope.
    """

    def record(first: Floats, second: Floats) -> Floats:
        return decayed_sum(first * second, HALF_LIFE, horizon) / horizon

    known = ~np.isnan(outcomes)
    agreement = [record(raw, outcomes) for raw in raws]
    overlap = np.array([[record(raw * known, other) for other in raws] for raw in raws])
    slopes = np.zeros((len(raws), len(outcomes)))
    for _ in range(_SWEEPS if len(raws) > 1 else 1):
        for at, doubt in enumerate(doubts):
            slopes[at] = 0
            unexplained = agreement[at] - (overlap[at] * slopes).sum(axis=0)
            slopes[at] = np.clip((unexplained + doubt * prior) / (overlap[at, at] + doubt), 0, 1)
    return slopes
