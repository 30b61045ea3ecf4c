"""The shape of the standardised outcome: a distribution function on a fixed grid."""

import numpy as np

from treecast.core.arrays import Floats

# Fine near zero, and in steps of 5% far out. A standardised outcome's mean size is about 1.
EDGES: Floats = np.sinh(np.linspace(-6, 6, 257))


def quantiles_of(cumulative: Floats, probabilities: Floats) -> Floats:
    return np.asarray(np.interp(probabilities, cumulative, EDGES))


def rank_in(cumulative: Floats, values: Floats) -> Floats:
    return np.asarray(np.interp(values, EDGES, cumulative))


def deviation_of(cumulative: Floats) -> float:
    masses, middles = np.diff(cumulative), (EDGES[1:] + EDGES[:-1]) / 2
    return float(np.sqrt(masses @ (middles - masses @ middles) ** 2))
