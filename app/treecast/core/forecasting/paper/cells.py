"""The returns that followed rows like today: equation 6."""

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.distributions.samples import Samples
from treecast.core.kernels import kernel

# In bin widths. A value on an edge belongs to the upper bin, whatever rounding has done to it.
_ON_EDGE = 1e-9


def sample_cells(
    returns: Floats, signals: Floats, paths: Ints, origins: range, window: int, bins: int
) -> tuple[Samples, Bools]:
    """The samples of each origin's levels, and which of them fell back. `signals` is (k, n)."""
    paths = paths[origins.start : origins.stop]
    shape = len(origins), window
    levels = np.maximum((paths >= 0).sum(axis=1), 1)
    samples = Samples(np.empty(shape), np.empty(shape, np.int8), levels)
    fallbacks = np.zeros(paths.shape, np.bool_)
    first_pair = origins.start - window
    order = first_pair + np.argsort(returns[first_pair + 1 : origins.start + 1], kind="stable")
    _sample(returns, signals, paths, origins.start, bins, order, *samples[:2], fallbacks)
    return samples, fallbacks


@kernel
def _sample(
    returns: Floats,
    signals: Floats,
    paths: Ints,
    first_origin: int,
    bins: int,
    order: Ints,
    ascending: Floats,
    depths: NDArray[np.int8],
    fallbacks: Bools,
) -> None:
    """`order` holds the window's pairs by their return, and slides along with it."""
    window = len(order)
    alike, matched = np.empty(window, np.int8), np.empty(window, np.int8)
    for at in range(len(paths)):
        origin = first_origin + at
        oldest = origin - window
        if at:
            place = 0
            while order[place] != oldest - 1:
                place += 1
            while place < window - 1 and returns[order[place + 1] + 1] <= returns[origin]:
                order[place] = order[place + 1]
                place += 1
            while place > 0 and returns[order[place - 1] + 1] > returns[origin]:
                order[place] = order[place - 1]
                place -= 1
            order[place] = origin - 1

        for i in range(window):
            alike[i], matched[i] = 1, 0
        filled = levels = 0
        for signal in paths[at]:
            if signal < 0:
                break
            values = signals[signal, oldest:origin]
            low, high = np.inf, -np.inf
            for i in range(window):
                low = values[i] if values[i] < low else low
                high = values[i] if values[i] > high else high
            if high > low:
                width = (high - low) / bins
                today = (signals[signal, origin] - low) / width + _ON_EDGE
                chosen = int(min(max(today, 0.0), bins - 1.0))
                floor = low + (chosen - _ON_EDGE) * width
                ceiling = floor + width if chosen < bins - 1 else np.inf
                for i in range(window):
                    alike[i] &= (values[i] >= floor) & (values[i] < ceiling)
            size = 0
            for i in range(window):
                matched[i] += alike[i]
                size += alike[i]
            fallbacks[at, levels] = size == 0
            levels += 1
            filled += size > 0

        # The pairs of the last level that has any stand in for all levels above it.
        for i in range(window):
            depth = matched[order[i] - oldest]
            ascending[at, i] = returns[order[i] + 1]
            depths[at, i] = max(levels, 1) if depth == filled else depth
