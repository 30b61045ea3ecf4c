"""Ridge regression that walks forward: refitted on a schedule, each time on what was known."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, retention

# A solve is cubic in the signals. Solving less often for many keeps the whole fit quadratic.
_SIGNALS_PER_PERIOD = 64


@dataclass(frozen=True)
class Ridge:
    """Its features are some with `penalties` of their own, and then any number of signals."""

    refit_every: int
    penalties: tuple[float, ...] = ()
    # Each signal's penalty is this times the number that have taken part, so that more signals do
    # not mean more noise.
    signal_penalty: float = 0.0
    # For a loss other than squares: from the targets, and the values that they were given at the
    # time, the response of one step of Fisher scoring.
    response: Callable[[Floats, Floats], Floats] = lambda targets, _: targets

    def walk(self, features: Floats, targets: Floats, horizon: int) -> tuple[Floats, Floats]:
        """Each row's fitted value, and the last weights. A target is known `horizon` rows later.

        Rows are weighted by age, and by 1/`horizon` since their targets overlap; NaN is left out.
        """
        (n, p), every, own = features.shape, self.refit_every, len(self.penalties)
        kept = retention(HALF_LIFE) ** every
        taught = np.where(np.isnan(targets)[:, None], 0.0, features)
        targets = np.nan_to_num(targets)
        fitted, weights, gram, moment = np.zeros(n), np.zeros(p), np.zeros((p, p)), np.zeros(p)
        penalties = np.append(self.penalties, np.zeros(p - own))
        for period, row in enumerate(range(every * (horizon // every + 1), n, every)):
            new = slice(max(row - horizon + 1 - every, 0), row - horizon + 1)
            gram = kept * gram + taught[new].T @ taught[new]
            moment = kept * moment + self.response(targets[new], fitted[new]) @ taught[new]
            signals = int(np.count_nonzero(gram.diagonal()[own:]))
            if period % (1 + signals // _SIGNALS_PER_PERIOD) == 0:
                penalties[own:] = self.signal_penalty * max(signals, 1)
                weights = np.linalg.solve(gram + np.diag(horizon * penalties), moment)
            # Not a matrix product, whose rounding may depend on how many rows follow.
            fitted[row : row + every] = np.vecdot(features[row : row + every], weights)
        return fitted, weights
