"""Worlds in which one signal at a time leads the target."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.simulation.world import (
    DAILY_VOLATILITY,
    FAMILIES,
    SIGNALS,
    World,
    daily_panel,
    related_signals,
)
from treecast.errors import InvalidInput

PLANTED_IC = 0.25
MOVES_PER_CHANGE_OF_FAMILY = 8


def _magnitude(leader: Floats) -> Floats:
    """The absolute value of a standard normal, with a mean of 0 and a variance of 1."""
    standardised: Floats = (np.abs(leader) - np.sqrt(2 / np.pi)) / np.sqrt(1 - 2 / np.pi)
    return standardised


@dataclass(frozen=True)
class Planting:
    description: str
    tenure: int = 250  # mean rows between the leader's moves within its family
    persistence: float = 0.9
    relation: Callable[[Floats], Floats] = np.positive


PLANTED_WORLDS = {
    "linear": Planting("The leader moves about every 250 rows"),
    "fast": Planting("The leader moves about every 40 rows", tenure=40),
    "negative": Planting("The relation is negative", relation=np.negative),
    "absolute": Planting("The leader's size matters, not its sign", relation=_magnitude),
    "slow": Planting("The signals are slow (φ = 0.99)", persistence=0.99),
}


def planted_world(name: str, seed: int, rows: int = 8000) -> World:
    """The next return is correlated `PLANTED_IC` with a leader that moves among relatives."""
    if name not in PLANTED_WORLDS:
        raise InvalidInput.of("name", f"choose one of {', '.join(PLANTED_WORLDS)}")
    planting = PLANTED_WORLDS[name]
    random = np.random.default_rng([seed, *name.encode()])
    values = related_signals(random, rows, planting.persistence)
    leader = values[np.arange(rows), _leaders(random, rows, planting.tenure)]
    truth = DAILY_VOLATILITY * PLANTED_IC * planting.relation(leader)
    returns = DAILY_VOLATILITY * np.sqrt(1 - PLANTED_IC**2) * random.standard_normal(rows)
    returns[1:] += truth[:-1]
    return World(daily_panel(returns, values), truth)


def _leaders(random: np.random.Generator, rows: int, tenure: int) -> Ints:
    """The leading signal's column on each row."""
    columns = np.array([[SIGNALS.index(child) for child in family] for family in FAMILIES])
    family = _wander(random, rows, len(FAMILIES), 1 / (tenure * MOVES_PER_CHANGE_OF_FAMILY))
    child = _wander(random, rows, len(FAMILIES[0]), 1 / tenure)
    leaders: Ints = columns[family, child]
    return leaders


def _wander(random: np.random.Generator, rows: int, states: int, chance: float) -> Ints:
    """A Markov chain that leaves its state, for any other, with `chance` on each row."""
    moves = (random.random(rows) < chance) * random.integers(1, states, rows)
    visited: Ints = (random.integers(states) + np.cumsum(moves)) % states
    return visited
