"""Rolling means and correlations, each a function of its own window's values alone.

Running sums would carry rounding from one window into the next, so that a cell's last bits
depended on where the work began. Here windows are joined from blocks of 1, 2, 4, … values, which
costs a logarithm more and is as precise as pairwise summation. NaN marks a missing value.
"""

from collections.abc import Callable

import numpy as np

from treecast.core.arrays import Floats

Parts = tuple[Floats, ...]


def rolling_mean(values: Floats, width: int) -> Floats:
    """The mean of the values that the last `width` places hold."""
    present = ~np.isnan(values)
    total, count = _fold(
        (np.where(present, values, 0.0), present.astype(np.float64)), width, _join_sums
    )
    return total / count


def rolling_correlation(x: Floats, y: Floats, width: int) -> Floats:
    """Pearson's correlation of the pairs that the last `width` places hold."""
    present = ~(np.isnan(x) | np.isnan(y))
    zero = np.zeros(len(x))
    singles = (
        present.astype(np.float64),
        np.where(present, x, 0.0),
        np.where(present, y, 0.0),
        zero,
        zero,
        zero,
    )
    *_, xx, yy, xy = _fold(singles, width, _join_moments)
    scale = np.sqrt(xx) * np.sqrt(yy)
    return np.where(np.isfinite(scale) & (scale > 0), np.clip(xy / scale, -1, 1), np.nan)


def _join_sums(left: Parts, right: Parts) -> Parts:
    return tuple(a + b for a, b in zip(left, right, strict=True))


def _join_moments(left: Parts, right: Parts) -> Parts:
    """Count, two means and three central sums, by the update of Chan, Golub and LeVeque."""
    count = left[0] + right[0]
    share = right[0] / np.maximum(count, 1)
    dx, dy = right[1] - left[1], right[2] - left[2]
    weight = left[0] * share
    return (
        count,
        left[1] + dx * share,
        left[2] + dy * share,
        left[3] + right[3] + weight * dx * dx,
        left[4] + right[4] + weight * dy * dy,
        left[5] + right[5] + weight * dx * dy,
    )


def _fold(blocks: Parts, width: int, join: Callable[[Parts, Parts], Parts]) -> Parts:
    """Each place's window of `width` joined into one; NaN for the first `width - 1` places."""
    length = len(blocks[0])
    if length < width:
        return tuple(np.full(length, np.nan) for _ in blocks)

    def extended(heads: Parts, head_size: int, tails: Parts, tail_size: int) -> Parts:
        return join(tuple(a[:-tail_size] for a in heads), tuple(b[head_size:] for b in tails))

    windows, covered = blocks, 0
    for size in (1 << bit for bit in range(width.bit_length())):
        if size > 1:
            blocks = extended(blocks, size // 2, blocks, size // 2)
        if width & size:
            windows = extended(windows, covered, blocks, size) if covered else blocks
            covered += size
    return tuple(np.concatenate([np.full(width - 1, np.nan), part]) for part in windows)
