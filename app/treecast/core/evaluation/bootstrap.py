"""Intervals for statistics of overlapping outcomes, by a block bootstrap of half-samples.

The rows are cut into blocks several horizons long, and each resample keeps every block with a
chance of one half. The spread of a statistic over such resamples inverts the test that flips
each block's sign. So the interval holds its rate when a few blocks carry all the weight, as under
heavy tails or with a forecast that is rarely active, where drawing with replacement does not.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from treecast.core.arrays import Floats

Bounds = tuple[float, float]

RESAMPLES = 4000
MAX_BLOCKS = 200
MIN_HORIZONS_PER_BLOCK = 3
# A forecaster that grows bold after luck and quiet after losses ends, on noise, with a record
# that is skewed below zero, like the Dickey-Fuller statistic. This restores the rate on that side.
_LEARNT_WIDENING = 1.4
# A spread this small, against the values' size, is rounding.
_FLAT = 1e-12


@dataclass(frozen=True)
class Correlation:
    """Both are None where either side never varies."""

    ic: float | None = None
    interval: Bounds | None = None


def information_coefficient(
    forecasts: Floats,
    outcomes: Floats,
    horizon: int,
    confidence: float = 0.95,
    learnt: bool = False,
) -> Correlation:
    """The correlation of consecutive origins' forecasts with their outcomes, and its interval.

    Each outcome spans `horizon` rows. An origin at which either value is NaN is left out.
    `learnt` says that the forecasts were fitted, step by step, to the earlier of these outcomes.
    """
    scores = _paired_scores(forecasts, outcomes)
    if scores is None:
        return Correlation()
    x, y = scores
    ic = _mean_product(x, y)
    lower, upper = _interval(
        np.stack([x * y, x * x, y * y]),
        lambda sums: (sums[0], np.sqrt(sums[1] * sums[2])),
        horizon,
        confidence,
    )
    if learnt:
        upper = ic + _LEARNT_WIDENING * (upper - ic)
    return Correlation(ic, (max(min(lower, ic), -1.0), min(max(upper, ic), 1.0)))


def correlation(forecasts: Floats, outcomes: Floats) -> float | None:
    """`information_coefficient` without the interval."""
    scores = _paired_scores(forecasts, outcomes)
    return None if scores is None else _mean_product(*scores)


def ratio_interval(numerators: Floats, denominators: Floats, horizon: int) -> Bounds:
    """The 95% interval of Σ numerators / Σ denominators, which are not negative or all zero."""
    terms = np.stack([numerators, denominators])
    return _interval(terms, lambda sums: (sums[0], sums[1]), horizon, 0.95)


def _interval(
    terms: Floats,
    fraction: Callable[[Floats], tuple[Floats, Floats]],
    horizon: int,
    confidence: float,
) -> Bounds:
    """Of a `fraction` of the sums of `terms`, (kinds, origins). Infinite with too few blocks."""
    rows = terms.shape[1]
    length = horizon * max(MIN_HORIZONS_PER_BLOCK, (rows / horizon) ** (1 / 3))
    blocks = min(int(rows / length), MAX_BLOCKS)
    if blocks < 2:
        return -np.inf, np.inf
    sums = np.add.reduceat(terms, np.arange(blocks) * rows // blocks, axis=1)
    tops, bottoms = fraction(sums @ _half_samples()[:blocks])
    # A resample with nothing in it could lie anywhere, so it counts against both ends.
    resampled = np.sort(tops[bottoms > 0] / bottoms[bottoms > 0])
    beyond = int(RESAMPLES * (1 - confidence) / 2) - (RESAMPLES - len(resampled))
    if beyond < 0:
        return -np.inf, np.inf
    # Blocks hide the overlap across their edges, and centring takes one block's worth of variance.
    hidden = (horizon - 1 / horizon) * blocks / (3 * rows) + 1 / blocks
    whole = np.divide(*fraction(sums.sum(axis=1)))
    lower, upper = whole + (resampled[[beyond, -1 - beyond]] - whole) / np.sqrt(1 - hidden)
    return float(lower), float(upper)


@cache
def _half_samples() -> Floats:
    """(blocks, resamples) of 0 and 1: seeded, and each beside its complement."""
    kept = np.random.default_rng(0).random((MAX_BLOCKS, RESAMPLES // 2)) < 0.5
    return np.hstack([kept, ~kept]).astype(np.float64)


def _paired_scores(first: Floats, second: Floats) -> tuple[Floats, Floats] | None:
    known = np.isfinite(first) & np.isfinite(second)
    x, y = _scores(first[known]), _scores(second[known])
    return None if x is None or y is None else (x, y)


def _scores(values: Floats) -> Floats | None:
    if not values.any():
        return None
    scaled = values / np.abs(values).max()
    spread = scaled.std()
    return (scaled - scaled.mean()) / spread if spread > _FLAT else None


def _mean_product(x: Floats, y: Floats) -> float:
    return float(np.clip(np.mean(x * y), -1, 1))
