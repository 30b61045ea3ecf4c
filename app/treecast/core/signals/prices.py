"""The one thing that a price must be for its return to exist."""

from treecast.core.arrays import Dates, Floats
from treecast.errors import Conflict


def require_positive(series: str, dates: Dates, prices: Floats) -> None:
    if (prices <= 0).any():
        first = (prices <= 0).argmax()
        raise Conflict(
            f"The price of '{series}' is {prices[first]:g} on {dates[first]}, so it has no return "
            "there. Correct or retract that value; a signal can use a `change` step instead."
        )
