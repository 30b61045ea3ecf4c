"""Nested samples of returns, and their equal mixture."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Floats, Ints

# The figures of a level. Its inner mean is of the returns inside its interval.
MEAN, VARIANCE, INNER_MEAN, LOWER, UPPER = range(5)

_ROUNDING = 1e-9


class Samples(NamedTuple):
    """For each of `n` origins, the samples of its levels, each a part of the window's returns."""

    returns: Floats  # (n, window) ascending
    depths: NDArray[np.int8]  # (n, window) a return is in the samples of levels below its depth
    levels: Ints  # (n,) how many are mixed


def describe(
    samples: Samples,
    tail: float,
    probabilities: Floats,
    outcomes: Floats,
    quantiles: Floats,
    rank: Floats,
    figures: Floats,
) -> None:
    """Fill in each origin's `quantiles`, `rank` and `figures`, one row ahead.

    `probabilities` ascend, and `tail` is the share below a level's interval.
    """
    returns, depths, levels = samples
    window, max_levels = returns.shape[1], figures.shape[2]
    sample, weight_at_depth = np.empty(window + 1), np.zeros(max_levels + 1)
    for origin in range(len(returns)):
        for level in range(max_levels):
            if level >= levels[origin]:
                for figure in range(5):
                    figures[figure, origin, level] = figures[figure, origin, level - 1]
                continue
            size = 0
            for i in range(window):
                sample[size] = returns[origin, i]
                size += 1 if depths[origin, i] > level else 0
            sample[size] = sample[size - 1]
            weight_at_depth[level + 1] = weight_at_depth[level] + 1 / (size * levels[origin])

            for figure in (LOWER, UPPER):
                place = (tail if figure == LOWER else 1 - tail) * (size - 1)
                whole = int(place + _ROUNDING)
                part = place - whole if place - whole > _ROUNDING else 0.0
                step = sample[whole + 1] - sample[whole]
                figures[figure, origin, level] = sample[whole] + part * step
            lower, upper = figures[LOWER, origin, level], figures[UPPER, origin, level]
            total = squares = inner_total = inner_size = 0.0
            for i in range(size):
                inside = 1.0 if (sample[i] >= lower) & (sample[i] <= upper) else 0.0
                total += sample[i]
                squares += (sample[i] - lower) ** 2
                inner_total += inside * sample[i]
                inner_size += inside
            mean = total / size
            figures[MEAN, origin, level] = mean
            figures[VARIANCE, origin, level] = max(squares / size - (mean - lower) ** 2, 0.0)
            figures[INNER_MEAN, origin, level] = inner_total / inner_size if inner_size else mean

        reached = at_most = 0.0
        wanted = 0
        for i in range(window):
            reached += weight_at_depth[depths[origin, i]]
            at_most = reached if returns[origin, i] <= outcomes[origin] else at_most
            while wanted < len(probabilities) and reached >= probabilities[wanted] - _ROUNDING:
                quantiles[origin, wanted] = returns[origin, i]
                wanted += 1
        rank[origin] = min(at_most, 1.0)
