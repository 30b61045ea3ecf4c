"""What followed the rows that were like today in the path's signals."""

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.decay import retention
from treecast.core.kernels import kernel

HALF_LIFE = 500
MEMORY = 4 * HALF_LIFE
KNOTS = 5
OUTER_KNOT = 1.75  # a score
PRIOR_OBSERVATIONS = 30

_Singles = NDArray[np.float32]
_ONE, _ZERO = np.float32(1), np.float32(0)


def level_means(
    scores: Floats, paths: Ints, residuals: dict[int, Floats]
) -> dict[int, tuple[Floats, Floats]]:
    """Per horizon, each level's mean residual (n, max_levels), and the last row's observations.

    A score is shared between its two nearest knots, and two rows' likeness is the dot product of
    their shares. A level weights each known residual by its age, times its likeness in every signal
    up to that level, and leans on the level below while it has few observations.
    """
    places = (np.clip(scores.T, -OUTER_KNOT, OUTER_KNOT) / OUTER_KNOT + 1) * ((KNOTS - 1) / 2)
    places[np.isnan(places)] = -KNOTS  # like no other row
    horizons = np.array(list(residuals))
    means = np.zeros((len(horizons), *paths.shape))
    observations = np.zeros((len(horizons), paths.shape[1]))
    _weigh(
        np.ascontiguousarray(places, np.float32),
        paths,
        horizons,
        np.nan_to_num(np.array(list(residuals.values()), np.float32)),
        (retention(HALF_LIFE) ** np.arange(MEMORY, 0, -1)).astype(np.float32),
        means,
        observations,
    )
    return {horizon: (means[at], observations[at]) for at, horizon in enumerate(residuals)}


@kernel
def _weigh(
    places: _Singles,
    paths: Ints,
    horizons: Ints,
    residuals: _Singles,
    by_age: _Singles,
    means: Floats,
    observations: Floats,
) -> None:
    """In single precision, which doubles the speed of the walk's one long inner loop."""
    weights = np.empty(MEMORY, np.float32)
    for row in range(len(paths)):
        size = min(row, MEMORY)
        ages = by_age[MEMORY - size :]
        for i in range(size):
            weights[i] = ages[i]
        for level in range(paths.shape[1]):
            signal = paths[row, level]
            if signal >= 0:
                past = places[signal, row - size : row]
                knot = np.float32(int(places[signal, row]))
                share = places[signal, row] - knot
                for i in range(size):
                    low = _ONE - abs(past[i] - knot)
                    high = _ONE - abs(past[i] - knot - _ONE)
                    low, high = low if low > _ZERO else _ZERO, high if high > _ZERO else _ZERO
                    weights[i] *= (_ONE - share) * low + share * high
            for at in range(len(horizons)):
                mean = means[at, row, level - 1] if level else 0.0
                count = 0.0
                if signal >= 0:
                    known = residuals[at, row - size : row]
                    weight = total = _ZERO
                    for i in range(size - horizons[at] + 1):
                        weight += weights[i]
                        total += weights[i] * known[i]
                    count = weight / horizons[at]
                    mean = total / horizons[at] + PRIOR_OBSERVATIONS * mean
                    mean /= count + PRIOR_OBSERVATIONS
                means[at, row, level], observations[at, level] = mean, count
