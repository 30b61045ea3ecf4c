"""Each signal against its own past."""

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.kernels import kernel
from treecast.core.tree.columns import Columns

_LIMIT = 3.0


def score(columns: Columns) -> Floats:
    """Per cell, deviations from the signal's mean so far, within ±3. NaN where it has no value."""
    scores = np.empty(columns.values.shape)
    _score(columns.values, columns.means, columns.counts, scores)
    return scores


@kernel
def _score(values: Floats, means: Floats, counts: Ints, scores: Floats) -> None:
    n, k = values.shape
    squares = np.zeros(k)
    for row in range(n):
        for i in range(k):
            count, gap = counts[row, i], values[row, i] - means[row, i]
            if np.isnan(gap):
                scores[row, i] = np.nan
                continue
            squares[i] += gap * gap * count / max(count - 1, 1)  # Welford's update
            found = gap / np.sqrt(squares[i] / count) if squares[i] > 0 else 0.0
            scores[row, i] = min(max(found, -_LIMIT), _LIMIT)
