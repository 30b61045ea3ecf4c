"""Ridge regression that walks forward: refitted on a schedule, each time on what was known."""

from collections.abc import Callable

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, retention

_FEATURES_PER_PERIOD = 64


def regress(
    features: Floats,
    targets: Floats,
    horizon: int,
    penalties: Floats,
    refit_every: int,
    response: Callable[[Floats, Floats], Floats] = lambda targets, _: targets,
) -> tuple[Floats, Floats]:
    """Each row's fitted value, and the last weights. `targets[t]` is known from row `t + horizon`.

    Rows are weighted by age, and by 1/`horizon` since their targets overlap; NaN is left out. Each
    row is read once. For a loss other than squares, `response` linearises it around the value that
    the row was given at the time, which makes this Fisher scoring.
    """
    n, p = features.shape
    # A solve is cubic in the features. Fewer of them keep the whole fit quadratic.
    every = refit_every * (1 + p // _FEATURES_PER_PERIOD)
    kept, ridge = retention(HALF_LIFE) ** every, np.diag(penalties * horizon)
    taught = np.where(np.isnan(targets)[:, None], 0.0, features)
    targets = np.nan_to_num(targets)
    fitted, weights, gram, moment = np.zeros(n), np.zeros(p), np.zeros((p, p)), np.zeros(p)
    for row in range(every * (horizon // every + 1), n, every):
        new = slice(max(row - horizon + 1 - every, 0), row - horizon + 1)
        gram = kept * gram + taught[new].T @ taught[new]
        moment = kept * moment + response(targets[new], fitted[new]) @ taught[new]
        weights = np.linalg.solve(gram + ridge, moment)
        # Not a matrix product, whose rounding may depend on how many rows follow.
        fitted[row : row + every] = np.vecdot(features[row : row + every], weights)
    return fitted, weights
