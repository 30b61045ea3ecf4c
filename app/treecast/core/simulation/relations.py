"""For each technique, a world that holds the kind of relation that it is meant to find."""

from collections.abc import Callable

import numpy as np
from scipy.signal import lfilter

from treecast.core.arrays import Floats
from treecast.core.simulation.noise import clustered
from treecast.core.simulation.world import DAILY_VOLATILITY, World, daily_panel

INPUTS = ("a", "b", "c")
_PERSISTENCE = 0.8
_CYCLE_ROWS = 1500

# From a generator, the inputs and the IC: returns of unit variance, and the true forecasts.
_Relation = Callable[[np.random.Generator, Floats, float], tuple[Floats, Floats]]


def relation_world(technique: str, seed: int, rows: int = 4000, ic: float = 0.25) -> World:
    """Three AR(1) inputs, and a relation whose knower reaches about `ic`.

    For `garch`, the truth is the next row's volatility.
    """
    random = np.random.default_rng(seed)
    inputs = _autoregression(random.standard_normal((len(INPUTS), rows)), _PERSISTENCE)
    returns, truth = RELATIONS[technique](random, inputs, ic)
    panel = daily_panel(DAILY_VOLATILITY * returns, inputs.T, INPUTS)
    return World(panel, DAILY_VOLATILITY * truth)


def _autoregression(shocks: Floats, persistence: float) -> Floats:
    series: Floats = lfilter([np.sqrt(1 - persistence**2)], [1, -persistence], shocks)
    return series


def _led_by(random: np.random.Generator, leader: Floats, ic: float) -> tuple[Floats, Floats]:
    noise = np.sqrt(1 - ic**2) * random.standard_normal(len(leader))
    return np.r_[0, ic * leader[:-1]] + noise, ic * leader


def _own_past(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    returns = _autoregression(random.standard_normal(len(inputs.T)), ic)
    return returns, ic * returns


def _lead(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    return _led_by(random, inputs[0], ic)


def _drift(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    cycles = random.random() + np.arange(inputs.shape[1]) / _CYCLE_ROWS
    return _led_by(random, np.sqrt(2) * np.sin(2 * np.pi * cycles) * inputs[0], ic)


def _product(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    return _led_by(random, inputs[0] * inputs[1], ic)


def _clusters(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    shocks = random.standard_normal(inputs.shape[1] + 1)
    returns = clustered(shocks)
    return returns[:-1], (returns / shocks)[1:]


def _tent(random: np.random.Generator, inputs: Floats, ic: float) -> tuple[Floats, Floats]:
    """Each return is the tent map of the one before, but for a share 1 − `ic` drawn afresh."""
    rows = len(inputs.T)
    points = random.random(rows)
    for row in np.flatnonzero(random.random(rows - 1) < ic):
        points[row + 1] = 2 * min(points[row], 1 - points[row])
    mapped = 2 * np.minimum(points, 1 - points)
    return np.sqrt(12) * (points - 0.5), np.sqrt(12) * ic * (mapped - 0.5)


RELATIONS: dict[str, _Relation] = {
    "arima": _own_past,
    "varma": _lead,
    "kalman": _drift,
    "garch": _clusters,
    "neighbors": _tent,
    "neural": _product,
}
