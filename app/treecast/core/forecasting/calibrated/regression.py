"""Ridge regression that walks forward: refitted on a schedule, each time on what was known."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, retention
from treecast.core.kernels import kernel

_LARGEST_LOG = 5.0  # by which a fit may move a scale
_LARGEST_RATIO = 10.0  # of an outcome to its scale, that is learnt from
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
    # With "laplace" the targets are sizes, and the fitted values the logs of their scales.
    loss: Literal["squares", "laplace"] = "squares"

    def walk(self, features: Floats, targets: Floats, horizon: int) -> tuple[Floats, Floats]:
        """Each row's fitted value, and the last weights. A target is known `horizon` rows later.

        Rows are weighted by age, and by 1/`horizon` since their targets overlap; NaN is left out.
        """
        fitted, weights = np.zeros(len(features)), np.zeros(features.shape[1])
        _walk(
            np.ascontiguousarray(features),
            np.ascontiguousarray(targets),
            horizon,
            self.refit_every,
            retention(HALF_LIFE) ** self.refit_every,
            np.array(self.penalties, np.float64),
            self.signal_penalty,
            self.loss == "laplace",
            fitted,
            weights,
        )
        return fitted, weights


@kernel
def bounded(logs: Floats) -> Floats:
    return np.minimum(np.maximum(logs, -_LARGEST_LOG), _LARGEST_LOG)


@kernel
def laplace_response(sizes: Floats, logs: Floats) -> Floats:
    """One Newton step from `logs` on the Laplace loss, log σ + size / σ."""
    logs = bounded(logs)
    return logs + np.minimum(sizes * np.exp(-logs), _LARGEST_RATIO) - 1


@kernel
def _walk(
    features: Floats,
    targets: Floats,
    horizon: int,
    every: int,
    kept: float,
    penalties: Floats,
    signal_penalty: float,
    laplace: bool,
    fitted: Floats,
    weights: Floats,
) -> None:
    (n, p), own = features.shape, len(penalties)
    gram, moment, system = np.zeros((p, p)), np.zeros(p), np.empty((p, p))
    for period, row in enumerate(range(every * (horizon // every + 1), n, every)):
        first, stop = max(row - horizon + 1 - every, 0), row - horizon + 1
        taught, response = features[first:stop].copy(), targets[first:stop]
        if laplace:
            response = laplace_response(response, fitted[first:stop])
        for i in range(p):
            moment[i] *= kept
        for at in range(stop - first):
            for i in range(p):
                if np.isnan(response[at]):
                    taught[at, i] = 0
                else:
                    moment[i] += response[at] * taught[at, i]
        added, signals = taught.T @ taught, 0
        for i in range(p):
            for j in range(p):
                system[i, j] = gram[i, j] = kept * gram[i, j] + added[i, j]
            signals += i >= own and gram[i, i] != 0
        if period % (1 + signals // _SIGNALS_PER_PERIOD) == 0:
            for i in range(p):
                penalty = penalties[i] if i < own else signal_penalty * max(signals, 1)
                system[i, i] += horizon * penalty
            for i, weight in enumerate(np.linalg.solve(system, moment)):
                weights[i] = weight
        # Not a matrix product, whose rounding may depend on how many rows follow.
        for at in range(row, min(row + every, n)):
            for i in range(p):
                fitted[at] += features[at, i] * weights[i]
