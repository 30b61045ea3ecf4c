"""The same walk on returns in a random order: what the method finds where there is nothing."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.evaluation.skill import Record
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel

# The panel with other returns. Signals that were made from the target are made from those.
Rebuild = Callable[[Floats], Panel]


@dataclass(frozen=True)
class ShuffledControl:
    """A run whose estimate never left the naive one counts as an IC of 0."""

    runs: int
    ic: float  # their mean
    ics: list[float]
    p_value: float  # the share of all runs, the real one included, whose IC is as high as the real


def with_returns(panel: Panel) -> Rebuild:
    """For a panel with no signal that was made from the target."""
    return lambda returns: replace(panel, returns=returns)


def with_history_of(returns: Floats, target: History, as_of: np.datetime64) -> History:
    """The target as known at `as_of`, had its returns been these from the first."""
    dates, values, _ = target.as_of(as_of)
    if target.kind == "price":
        values = values[0] * np.cumprod(np.append(1, 1 + returns))
    else:
        values = returns
    first_known = target.available_at[np.searchsorted(target.dates, dates)]
    return replace(target, unit="decimal", dates=dates, available_at=first_known, values=values)


def shuffled_panels(panel: Panel, rebuild: Rebuild, runs: int) -> Iterator[Panel]:
    for seed in range(runs):
        yield rebuild(np.random.default_rng(seed).permutation(panel.returns))


def ic_or_zero(record: Record) -> float:
    return record.correlation().ic or 0.0


def shuffled_control(record: Record, ics: Sequence[float]) -> ShuffledControl | None:
    if not ics or not record.scored.any():
        return None
    as_high = np.count_nonzero(np.array(ics) >= ic_or_zero(record))
    p_value = float((1 + as_high) / (1 + len(ics)))
    return ShuffledControl(len(ics), float(np.mean(ics)), list(ics), p_value)
