"""A target's rows."""

import numpy as np

from treecast.core.arrays import Dates, Floats
from treecast.core.signals.arrivals import in_decimals
from treecast.core.signals.history import History
from treecast.core.signals.prices import require_positive
from treecast.errors import Conflict


def target_returns(history: History, as_of: np.datetime64) -> tuple[Dates, Floats]:
    """The dates and simple returns, as decimals, of the one vintage that was known at `as_of`."""
    dates, values, _ = history.as_of(as_of)
    if history.kind != "price":
        return dates, in_decimals(history, values)
    require_positive(history.id, dates, values)
    with np.errstate(over="ignore"):
        returns = values[1:] / values[:-1] - 1
    if np.isinf(returns).any():
        raise Conflict(
            f"The return of '{history.id}' on {dates[1:][np.isinf(returns)][0]} is too large to "
            "compute. Correct or retract that price or the one before."
        )
    return dates[1:], returns
