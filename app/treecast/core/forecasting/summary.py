"""One forecast at one horizon, as plain values under the names that the API gives them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Range:
    lower: float
    upper: float


@dataclass(frozen=True)
class Interval:
    coverage: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Level:
    """The forecast given the path's signals up to this one."""

    level: int
    signal: str
    value: float
    estimate: float
    lower: float
    upper: float
    observations: float
    fallback: bool  # no past row was like today, so this repeats the level below


@dataclass(frozen=True)
class Leader:
    """A signal that may be leading the target, and what it adds to the estimate by itself."""

    signal: str
    probability: float
    contribution: float


@dataclass(frozen=True)
class Alpha:
    """value = estimate − naive = volatility · ic · score"""

    naive: float
    value: float
    volatility: float
    ic: float
    score: float


@dataclass(frozen=True)
class Summary:
    """With no usable signal there are no `levels`, and `union` and `agreement` are the interval."""

    horizon: int
    estimate: float
    probability_up: float
    interval: Interval
    quantiles: dict[float, float]
    attachment: str | None
    levels: list[Level]
    leaders: list[Leader]  # likeliest first; empty in the `paper` preset
    union: Range
    agreement: Range | None
    alpha: Alpha
