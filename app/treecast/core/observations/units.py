"""Telling returns in percent from returns as decimals."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.terms import Frequency

# Above the usual move of the wildest assets, and below that of a bond index in percent.
_IMPLAUSIBLE_MOVE: dict[Frequency, float] = {
    "daily": 0.15,
    "weekly": 0.2,
    "monthly": 0.3,
    "quarterly": 0.5,
    "annual": 1.0,
}
_FEWEST = 3
_MANY = 20


def plainly_percent(returns: Floats, frequency: Frequency) -> bool:
    """Whether their usual size is implausible as a decimal, or many would lose more than all."""
    moves = np.sort(np.abs(returns[np.abs(returns) > 0]))
    if len(moves) < _FEWEST:
        return False
    limit = _IMPLAUSIBLE_MOVE[frequency] * (1 if len(moves) >= _MANY else 2)
    ruinous = np.count_nonzero(returns < -1)
    return bool(moves[(len(moves) - 1) // 2] > limit or ruinous >= max(_FEWEST, len(moves) / 100))
