"""Worlds with nothing to find in the direction, made to tempt a method into finding it."""

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.simulation.world import DAILY_VOLATILITY, World, daily_panel, related_signals

DAILY_DRIFT = 0.0003
TAIL_DEGREES = 6


def noise_world(seed: int, rows: int = 8000, persistence: float = 0.99) -> World:
    """Heavy-tailed returns with clustered volatility, beside slow signals that say nothing."""
    random = np.random.default_rng(seed)
    shocks = random.standard_t(TAIL_DEGREES, rows) * np.sqrt(1 - 2 / TAIL_DEGREES)
    returns = DAILY_DRIFT + DAILY_VOLATILITY * clustered(shocks)
    values = related_signals(random, rows, persistence)
    return World(daily_panel(returns, values), np.full(rows, DAILY_DRIFT))


def clustered(
    shocks: Floats, reaction: float = 0.03, asymmetry: float = 0.09, memory: float = 0.91
) -> Floats:
    """Shocks of unit variance under GJR-GARCH volatility, by default that of a stock index.

    σ²[t+1] = ω + (reaction + asymmetry·[x[t] < 0])·x[t]² + memory·σ²[t], with ω such that
    the variance stays 1.
    """
    floor = 1 - reaction - asymmetry / 2 - memory
    variance = 1.0
    variances = []
    for growth in (memory + (reaction + asymmetry * (shocks < 0)) * shocks**2).tolist():
        variances.append(variance)
        variance = floor + growth * variance
    returns: Floats = np.sqrt(variances) * shocks
    return returns
