"""What followed the rows that were like today in the path's signals."""

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.decay import retention
from treecast.core.forecasting.calibrated.knots import KNOTS, places
from treecast.core.kernels import kernel

_HALF_LIFE = 500
_MEMORY = 4 * _HALF_LIFE
_PRIOR_OBSERVATIONS = 30

_Singles = NDArray[np.float32]
_ONE, _ZERO = np.float32(1), np.float32(0)


def level_means(
    scores: Floats, paths: Ints, outcomes: dict[int, Floats]
) -> dict[int, tuple[Floats, Floats]]:
    """Per horizon, each level's mean outcome (n, max_levels), and the last row's observations.

    Two rows are alike in a signal as far as they have shares of the same knots. A level weights
    each known outcome by its age, times its likeness to today in every signal up to that level,
    and leans on the level below while it has few observations.
    """
    placed = np.ascontiguousarray(places(scores).T, np.float32)
    placed[np.isnan(placed)] = -KNOTS  # like no other row
    horizons = np.array(list(outcomes))
    means = np.zeros((len(horizons), *paths.shape))
    observations = np.zeros((len(horizons), paths.shape[1]))
    _weigh(
        placed,
        paths,
        horizons,
        np.nan_to_num(np.array(list(outcomes.values()), np.float32)),
        (retention(_HALF_LIFE) ** np.arange(_MEMORY, 0, -1)).astype(np.float32),
        means,
        observations,
    )
    return {horizon: (means[at], observations[at]) for at, horizon in enumerate(outcomes)}


@kernel
def _weigh(
    placed: _Singles,
    paths: Ints,
    horizons: Ints,
    outcomes: _Singles,
    by_age: _Singles,
    means: Floats,
    observations: Floats,
) -> None:
    """In single precision, which doubles the speed of the walk's one long inner loop."""
    weights = np.empty(_MEMORY, np.float32)
    for row in range(len(paths)):
        size = min(row, _MEMORY)
        ages = by_age[_MEMORY - size :]
        for i in range(size):
            weights[i] = ages[i]
        for level in range(paths.shape[1]):
            signal = paths[row, level]
            if signal >= 0:
                past = placed[signal, row - size : row]
                knot = np.float32(int(placed[signal, row]))
                share = placed[signal, row] - knot
                for i in range(size):
                    low = _ONE - abs(past[i] - knot)
                    high = _ONE - abs(past[i] - knot - _ONE)
                    low, high = low if low > _ZERO else _ZERO, high if high > _ZERO else _ZERO
                    weights[i] *= (_ONE - share) * low + share * high
            for at in range(len(horizons)):
                mean = means[at, row, level - 1] if level else 0.0
                count = 0.0
                if signal >= 0:
                    known = outcomes[at, row - size : row]
                    weight = total = _ZERO
                    for i in range(size - horizons[at] + 1):
                        weight += weights[i]
                        total += weights[i] * known[i]
                    count = weight / horizons[at]
                    mean = total / horizons[at] + _PRIOR_OBSERVATIONS * mean
                    mean /= count + _PRIOR_OBSERVATIONS
                means[at, row, level], observations[at, level] = mean, count
