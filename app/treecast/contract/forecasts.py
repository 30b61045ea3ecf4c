"""A forecast, and the ways to ask for one."""

from datetime import date, datetime
from typing import Annotated

from pydantic import Field

from treecast.contract.base import (
    Ascending,
    CommaSeparated,
    Id,
    Input,
    Instant,
    Notice,
    Reply,
    Wait,
)
from treecast.contract.models import MAX_SIGNALS, Horizon
from treecast.terms import Preset, Verdict

DEFAULT_COVERAGE = 0.9
DEFAULT_QUANTILES = (0.05, 0.5, 0.95)

Probability = Annotated[float, Field(gt=0, lt=1)]
Quantiles = Annotated[
    list[Probability],
    Field(min_length=1, max_length=999),
    CommaSeparated,
    Ascending,
]


class Moment(Input):
    """Which of a model's results: the latest, or that of a past instant."""

    as_of: Instant | None = Field(None, description="Replay the walk on what was known then")
    wait: Wait | None = Field(
        None, description="Seconds to hold the answer until it reflects all that is stored"
    )


class Choice(Input):
    model: Id | None = Field(None, description="Optional on a server with a single model")
    horizon: Horizon | None = Field(None, description="One of the model's; by default its first")


class FanQuery(Moment, Choice):
    coverage: Probability = DEFAULT_COVERAGE


class ForecastQuery(FanQuery):
    quantiles: Quantiles = Field(list(DEFAULT_QUANTILES), description="Such as 0.025,0.5,0.975")


class ScenarioRequest(Choice):
    signals: dict[Id, Annotated[float, Field(ge=-1e100, le=1e100)]] = Field(
        max_length=MAX_SIGNALS, description="Values that replace these signals' on the last row"
    )
    as_of: Instant | None = None
    coverage: Probability = DEFAULT_COVERAGE
    quantiles: Quantiles = Field(list(DEFAULT_QUANTILES))


class Span(Reply):
    lower: float
    upper: float


class Interval(Reply):
    coverage: float
    lower: float
    upper: float


class Level(Reply):
    level: int
    signal: str
    value: float = Field(description="The signal's cell in the panel")
    estimate: float
    lower: float
    upper: float
    observations: float = Field(description="How many past outcomes the level rests on")
    fallback: bool = Field(description="True if it had none of its own")


class Alpha(Reply):
    """`value` = estimate − `naive` = `volatility` · `ic` · `score`."""

    naive: float
    value: float
    volatility: float
    ic: float
    score: float


class Leader(Reply):
    """A signal that may be leading the target."""

    signal: str
    probability: float
    contribution: float = Field(description="What it adds to the estimate")


class Skill(Reply):
    """How the model's earlier forecasts fared, each made before its outcome."""

    forecasts: int
    ic: float | None
    ic_interval: tuple[float, float] | None
    r2: float | None
    coverage: float | None = Field(description="Of its 90% intervals")
    crps_skill: float | None
    verdict: Verdict
    reason: str | None = None


class Subject(Reply):
    """What a forecast or a fan is about."""

    id: str | None = Field(description="Its id on the record; null for a replay or a scenario")
    model: str
    model_version: int
    target: str
    preset: Preset
    as_of: datetime
    origin: date = Field(description="The last row that was read")
    horizon: int
    stale: bool = Field(description="True means: do not act on this. `warnings` say why")
    warnings: list[Notice]


class FanStep(Reply):
    horizon: int
    estimate: float
    interval: Interval
    levels: list[Level] = Field(description="Empty when the model has no usable signal")
    union: Span
    agreement: Span | None = Field(description="Where all levels' intervals overlap")


class Forecast(FanStep, Subject):
    probability_up: float
    quantiles: dict[str, float]
    attachment: str | None
    leaders: list[Leader]
    alpha: Alpha
    skill: Skill


class Fan(Subject):
    steps: list[FanStep]
