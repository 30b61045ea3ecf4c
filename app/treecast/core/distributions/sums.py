"""The distribution of a sum of draws from a sample, by convolution on a grid."""

from typing import NamedTuple

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.distributions.samples import Samples

_POINTS = 256  # a power of two
_DEVIATIONS = 5.0  # that the grid reaches to each side, beyond the sample's own range
_HALVINGS = 28


class Sums(NamedTuple):
    """Piecewise linear distribution functions, one per level of each origin, origin by origin."""

    cumulative: Floats  # (m, points + 1)
    start: Floats  # (m,) where each is 0
    step: Floats  # (m,)
    levels: Ints  # (n,) they add up to m


def convolve(samples: Samples, means: Floats, variances: Floats, draws: int) -> Sums:
    """`means` and `variances` are (n, max_levels), of one draw."""
    origin, level = np.nonzero(np.arange(means.shape[1]) < samples.levels[:, None])
    owner, place = np.nonzero(samples.depths[origin] > level[:, None])
    mean, variance = means[origin, level], variances[origin, level]
    deviations = samples.returns[origin[owner], place] - mean[owner]
    sizes = np.bincount(owner)
    farthest = np.maximum.reduceat(np.abs(deviations), sizes.cumsum() - sizes)
    reach = farthest + _DEVIATIONS * np.sqrt(draws * variance)
    step = np.maximum(np.minimum(reach, draws * farthest), 1e-15) / (_POINTS // 2 - 8)

    # Sharing a return between its two neighbours on the grid keeps the mean. The grid is a ring.
    position = deviations / step[owner]
    below = np.floor(position).astype(np.int64)
    share = position - below
    cells = len(origin) * _POINTS
    masses = np.bincount(owner * _POINTS + (below & (_POINTS - 1)), 1 - share, cells)
    masses += np.bincount(owner * _POINTS + ((below + 1) & (_POINTS - 1)), share, cells)
    spectrum = np.fft.rfft(masses.reshape(-1, _POINTS)) * (1 / sizes[:, None])
    summed = np.fft.fftshift(np.fft.irfft(spectrum**draws), axes=1)

    # The sharing widened the sample a little: narrow the grid by as much.
    widening = step**2 * np.bincount(owner, share * (1 - share)) / sizes
    step *= np.sqrt((variance + 1e-40) / (variance + widening + 1e-40))
    cumulative = np.zeros((len(origin), _POINTS + 1))
    np.cumsum(summed, axis=1, out=cumulative[:, 1:])
    return Sums(cumulative, draws * mean - (_POINTS + 1) / 2 * step, step, samples.levels)


def invert(
    sums: Sums, probabilities: Floats, outcomes: Floats, quantiles: Floats, rank: Floats
) -> None:
    """Fill in the quantiles of each origin's equal mixture, and the rank of its outcome."""
    cumulative, start, step, levels = sums
    last = 0
    for origin in range(len(levels)):
        first, last = last, last + levels[origin]
        least, greatest = np.inf, -np.inf
        for level in range(first, last):
            least = min(least, start[level])
            greatest = max(greatest, start[level] + _POINTS * step[level])
        # The outcome rides along as one more point, which the halving does not move.
        points = np.full(len(probabilities) + 1, (least + greatest) / 2)
        points[-1] = 0.0 if np.isnan(outcomes[origin]) else outcomes[origin]
        stride = (greatest - least) / 2
        for _ in range(_HALVINGS):
            stride /= 2
            for at in range(len(points)):
                reached = 0.0
                for level in range(first, last):
                    place = (points[at] - start[level]) / step[level]
                    place = min(max(place, 0.0), _POINTS - 1e-9)
                    whole = int(place)
                    rise = cumulative[level, whole + 1] - cumulative[level, whole]
                    reached += cumulative[level, whole] + (place - whole) * rise
                reached /= last - first
                if at == len(probabilities):
                    rank[origin] = min(max(reached, 0.0), 1.0)
                else:
                    points[at] += stride if reached < probabilities[at] else -stride
        for at in range(len(probabilities)):
            quantiles[origin, at] = points[at]
