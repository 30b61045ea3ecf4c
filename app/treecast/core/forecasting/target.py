"""Whether a target's returns can be forecast at all."""

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.core.signals.panel import Panel
from treecast.errors import Conflict

_LARGEST_RETURN = 1e12
_HALT_ROWS = 10
_NO_MOVE = 1e-13  # a price that grows at one rate gives returns that differ by rounding


def check_returns(panel: Panel) -> None:
    returns = panel.returns
    impossible = np.flatnonzero(~((returns > -1) & (returns <= _LARGEST_RETURN)))
    if len(impossible):
        row = impossible[0]
        raise Conflict(
            f"The target's return on {panel.dates[row]} is {100 * float(returns[row]):.6g}%, and "
            f"must be above -100% and at most {100 * _LARGEST_RETURN:g}%. "
            "Correct or retract that value."
        )
    if len(returns) > 2 and not _moved(returns).any():
        raise Conflict(
            f"The target is constant: all of its {len(returns)} returns are {returns[0]:.6g}, "
            "so there is nothing to forecast. Check its values, or choose another target."
        )


def flat_start(returns: Floats) -> int:
    """The row before the returns first change. Earlier rows tell nothing of their spread."""
    moves = np.flatnonzero(_moved(returns))
    return int(moves[0]) - 1 if len(moves) else 0


def halted(returns: Floats) -> Bools:
    """The rows by which the price has stood still for so long that it is not being traded."""
    rows = np.arange(len(returns))
    return np.asarray(rows - np.maximum.accumulate(rows * (returns != 0)) >= _HALT_ROWS)


def _moved(returns: Floats) -> Bools:
    return np.asarray(np.abs(returns - returns[:1]) > _NO_MOVE)
