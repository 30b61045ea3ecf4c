"""The rule of thumb for one forecast of one asset."""

from typing import TypeVar

from treecast.core.arrays import Floats

Number = TypeVar("Number", float, Floats)


def rule_of_thumb(volatility: Number, ic: Number, score: Number) -> Number:
    """alpha = volatility · IC · score (Grinold and Kahn, equation 10.11)."""
    return volatility * ic * score
