"""The `paper` preset's prediction from its samples: equations 7 to 9 of Feiler and Ajdler.

`describe` and `invert` are plain Python that numba can compile. A walk has them compiled, and a
single look-up runs them as they are, so that a server need not load the compiler.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.prediction import Prediction
from treecast.core.distributions.samples import Samples, describe
from treecast.core.distributions.scoring import central_probabilities
from treecast.core.distributions.sums import convolve, invert

Compiler = Callable[[Callable[..., None]], Callable[..., Any]]


def mix(
    samples: Samples,
    max_levels: int,
    horizon: int,
    coverage: float,
    probabilities: Floats,
    outcomes: Floats,
    compiled: Compiler = lambda function: function,
) -> tuple[Prediction, Floats, Floats]:
    """The prediction at ascending `probabilities`, and each uncut mixture's mean and deviation."""
    n = len(samples.levels)
    ends = np.array(central_probabilities(coverage))
    quantiles, rank = np.empty((n, len(probabilities))), np.empty(n)
    figures = np.empty((5, n, max_levels))
    compiled(describe)(samples, ends[0], probabilities, outcomes, quantiles, rank, figures)
    means, variances, inner_means, lower, upper = figures

    if horizon > 1:
        sums = convolve(samples, means, variances, horizon)
        compiled(invert)(sums, probabilities, outcomes, quantiles, rank)
        m = len(sums.step)
        bounds, apart = np.empty((m, 2)), sums._replace(levels=np.ones(m, np.int64))
        compiled(invert)(apart, ends, np.zeros(m), bounds, np.empty(m))
        last = samples.levels.cumsum()[:, None] - 1
        own = np.minimum(last - samples.levels[:, None] + 1 + np.arange(max_levels), last)
        lower, upper = bounds[own, 0], bounds[own, 1]

    shares = (np.arange(max_levels) < samples.levels[:, None]) / samples.levels[:, None]
    mean = horizon * (shares * means).sum(axis=1)
    spread = horizon * variances + (horizon * means - mean[:, None]) ** 2
    estimates = np.maximum(horizon * inner_means, -1.0)
    prediction = Prediction(
        (shares * estimates).sum(axis=1), quantiles, rank, estimates, lower, upper
    )
    return prediction, mean, np.sqrt((shares * spread).sum(axis=1))
