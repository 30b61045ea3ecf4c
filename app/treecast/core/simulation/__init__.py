"""Worlds whose truth is known: a method must find what was planted, and nothing in noise."""

from treecast.core.simulation.noise import noise_world
from treecast.core.simulation.planted import PLANTED_WORLDS, planted_world
from treecast.core.simulation.world import World

__all__ = ["PLANTED_WORLDS", "World", "noise_world", "planted_world"]
