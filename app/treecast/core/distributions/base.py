"""The base distribution: the known standardised outcomes, weighted by age."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.decay import HALF_LIFE, decayed_sum, retention
from treecast.core.distributions.shapes import EDGES
from treecast.core.kernels import kernel

_PRIOR_OUTCOMES = 20


def _student_t4(x: Floats) -> Floats:
    """The distribution function of Student's t with 4 degrees of freedom, whose mean size is 1."""
    ratio = x / np.sqrt(4 + x * x)
    cumulative: Floats = ratio * (3 - ratio * ratio)
    return np.asarray((cumulative - cumulative[0]) / (cumulative[-1] - cumulative[0]))


_PRIOR = _student_t4(EDGES)


def base_means(outcomes: Floats, horizon: int) -> Floats:
    """Per origin, the base's mean."""
    weight = decayed_sum(1.0 - np.isnan(outcomes), HALF_LIFE, horizon) + _PRIOR_OUTCOMES * horizon
    return decayed_sum(outcomes, HALF_LIFE, horizon) / weight


def walk_base(
    outcomes: Floats, horizon: int, probabilities: Floats, ranked: Floats
) -> tuple[Floats, Floats, Floats]:
    """Per origin, the quantiles and the rank of `ranked`; and the last distribution function.

    `outcomes[t]` is known from row `t + horizon`, and NaN is left out. A few outcomes' worth of a
    heavy-tailed prior keeps a short history from giving narrow intervals.
    """
    n = len(outcomes)
    quantiles, ranks = np.empty((n, len(probabilities))), np.empty(n)
    cumulative = np.zeros(len(EDGES))
    prior = _PRIOR_OUTCOMES * horizon * _PRIOR
    places = np.interp([outcomes, ranked], EDGES, np.arange(len(EDGES)))
    kept = retention(HALF_LIFE)
    _walk(places, horizon, kept, prior, EDGES, probabilities, cumulative, quantiles, ranks)
    return quantiles, ranks, cumulative / cumulative[-1]


@kernel
def _walk(
    places: Floats,
    horizon: int,
    kept: float,
    prior: Floats,
    edges: Floats,
    probabilities: Floats,
    cumulative: Floats,
    quantiles: Floats,
    ranks: Floats,
) -> None:
    cells = len(edges) - 1
    learnt = np.zeros(cells + 1)
    found = np.zeros(len(probabilities), np.int64)  # a quantile seldom leaves its cell
    for row in range(len(ranks)):
        place = places[0, row - horizon] if row >= horizon else np.nan
        cell = cells if np.isnan(place) else min(int(place), cells - 1)
        for edge in range(cells + 1):
            learnt[edge] = kept * learnt[edge] + (1.0 if edge > cell else 0.0)
            cumulative[edge] = learnt[edge] + prior[edge]

        for at in range(len(probabilities)):
            wanted, cell = probabilities[at] * cumulative[cells], found[at]
            while cell < cells - 1 and cumulative[cell + 1] < wanted:
                cell += 1
            while cell > 0 and cumulative[cell] >= wanted:
                cell -= 1
            found[at] = cell
            part = (wanted - cumulative[cell]) / (cumulative[cell + 1] - cumulative[cell])
            quantiles[row, at] = edges[cell] + part * (edges[cell + 1] - edges[cell])

        place = places[1, row]
        ranks[row] = np.nan
        if not np.isnan(place):
            cell = min(int(place), cells - 1)
            rise = cumulative[cell + 1] - cumulative[cell]
            ranks[row] = (cumulative[cell] + (place - cell) * rise) / cumulative[cells]
