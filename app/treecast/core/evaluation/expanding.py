"""Exact quantiles of a growing sample, for the cost of one sort."""

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.kernels import kernel


def expanding_quantiles(values: Floats, probabilities: Floats) -> Floats:
    """Row `t` is `np.quantile(values[: t + 1], probabilities)`."""
    order = np.argsort(values)
    places = np.empty_like(order)
    places[order] = np.arange(len(values))
    return _shrink(values[order], places, probabilities)


@kernel
def _shrink(ordered: Floats, places: Ints, probabilities: Floats) -> Floats:
    """Unlink the values from their sorted list, newest first: a quantile moves a link at most."""
    count = len(ordered)
    below, above = np.arange(-1, count), np.arange(1, count + 2)
    ranks = (probabilities * (count - 1)).astype(np.int64)
    cursors = ranks.copy()
    quantiles = np.empty((count, len(probabilities)))
    for row in range(count - 1, -1, -1):
        leaving = places[row]
        for column, probability in enumerate(probabilities):
            cursor, rank = cursors[column], ranks[column]
            position = probability * row
            while rank > int(position):
                cursor, rank = below[cursor], rank - 1
            while rank < int(position):
                cursor, rank = above[cursor], rank + 1
            value = ordered[cursor]
            if position > rank:
                value += (position - rank) * (ordered[above[cursor]] - value)
            quantiles[row, column] = value
            if cursor == leaving:
                cursor = above[cursor]
            elif cursor > leaving:
                rank -= 1
            cursors[column], ranks[column] = cursor, rank
        # The spare last entry of each list takes the writes from past either end.
        above[below[leaving]], below[above[leaving]] = above[leaving], below[leaving]
    return quantiles
