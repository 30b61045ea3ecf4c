"""How far to believe a raw forecast: as far as its own record bears out (Grinold and Kahn)."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.base import HALF_LIFE
from treecast.core.distributions.decay import decayed_sum

_DOUBT = 25.0


def trust(raw: Floats, outcomes: Floats, horizon: int) -> Floats:
    """Per origin, the slope of the known outcomes on their raw forecasts, shrunk, within [0, 1]."""
    agreement = decayed_sum(raw * outcomes, HALF_LIFE, horizon)
    boldness = decayed_sum(raw * raw, HALF_LIFE, horizon)
    return np.asarray(np.clip(agreement / (boldness + _DOUBT * horizon), 0, 1))
