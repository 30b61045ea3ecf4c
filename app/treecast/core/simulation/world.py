"""What every simulated world has: daily rows, and signals that are related as a tree."""

from dataclasses import dataclass

import numpy as np
from scipy.signal import lfilter

from treecast.core.arrays import Floats
from treecast.core.signals.panel import Panel

DAILY_VOLATILITY = 0.01
LAST_DATE = np.datetime64("2024-12-31")

FAMILIES = tuple(tuple(f"{head}{child}" for child in "1234") for head in "abcd")
# Each signal's parent and its correlation with it. Parents come first.
LINEAGE: dict[str, tuple[str, float]] = {
    **dict.fromkeys("abcdef", ("root", 0.6)),
    **{child: (child[0], 0.8) for family in FAMILIES for child in family},
}
SIGNALS = ("root", *LINEAGE)


@dataclass(frozen=True)
class World:
    panel: Panel
    truth: Floats  # (n,) the next row's expected return, to one who knows how it is drawn


def related_signals(random: np.random.Generator, rows: int, persistence: float) -> Floats:
    """The 23 `SIGNALS`, as columns: AR(1) with unit variance, correlated as in `LINEAGE`."""
    shocks = random.standard_normal((len(SIGNALS), rows))
    shocks[:, 1:] *= np.sqrt(1 - persistence**2)
    values = dict(zip(SIGNALS, lfilter([1], [1, -persistence], shocks), strict=True))
    for name, (parent, correlation) in LINEAGE.items():
        values[name] = correlation * values[parent] + np.sqrt(1 - correlation**2) * values[name]
    return np.column_stack(list(values.values()))


def daily_panel(returns: Floats, values: Floats, names: tuple[str, ...] = SIGNALS) -> Panel:
    """A panel on the weekdays up to `LAST_DATE`, with no feed that has stopped."""
    dates = np.busday_offset(LAST_DATE, np.arange(1 - len(returns), 1))
    return Panel(dates, returns, names, values, np.zeros(values.shape, dtype=bool))
