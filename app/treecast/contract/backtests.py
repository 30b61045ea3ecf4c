"""A backtest's request, its figures and its flat rows."""

from datetime import date
from typing import Annotated, Self

from pydantic import ConfigDict, Discriminator, Field, StrictBool, StrictInt, Tag, model_validator

from treecast.contract.base import (
    Ascending,
    DateRange,
    Day,
    Distinct,
    Id,
    Instant,
    Notice,
    Page,
    Reply,
    TableFormat,
)
from treecast.contract.forecasts import DEFAULT_COVERAGE, Probability, Skill
from treecast.contract.jobs import Job
from treecast.contract.models import Horizon, Horizons, ModelDefinition
from treecast.terms import Baseline

MAX_SHUFFLES = 200
MAX_QUANTILES = 99
PAPER_PROTOCOL_SHUFFLES = 20
LEVEL_PARTS = ("estimate", "lower", "upper")

Bounds = tuple[float, float]
ModelOrId = Annotated[
    Annotated[Id, Tag("[id]")] | Annotated[ModelDefinition, Tag("[definition]")],
    Discriminator(lambda model: "[id]" if isinstance(model, str) else "[definition]"),
]


class Origins(DateRange):
    start: Day | None = Field(None, alias="from", description="The first origin")
    end: Day | None = Field(None, alias="to", description="The last origin")


class BacktestRequest(Origins):
    """Only the origins between `from` and `to` are scored, but all earlier rows are learnt from."""

    model: ModelOrId = Field(description="A stored model's id, or a definition, which is not saved")
    as_of: Instant | None = Field(None, description="Use what was known then; by default now")
    horizons: Horizons | None = Field(None, description="By default the model's")
    coverage: Probability = DEFAULT_COVERAGE
    quantiles: Annotated[list[Probability], Ascending] = Field(
        [step / 20 for step in range(1, 20)],
        max_length=MAX_QUANTILES,
        description="Those that the flat rows give",
    )
    baselines: Annotated[list[Baseline], Distinct] = Field(
        ["historical", "no_signals", "level_0"], description="`garch` is the slow one"
    )
    shuffles: StrictInt | None = Field(
        None,
        ge=0,
        le=MAX_SHUFFLES,
        description="Walks on shuffled returns: by default none, or 20 with `paper_protocol`",
    )
    delay_check: StrictBool | None = Field(
        None,
        description="Walk again with the signals one row later. "
        "By default only where a daily model that states no `delay` shows skill",
    )
    paper_protocol: StrictBool = Field(
        False, description="Also score the `paper` preset month by month, as its paper does"
    )

    @model_validator(mode="after")
    def _settle_shuffles(self) -> Self:
        if self.shuffles is None:
            self.shuffles = PAPER_PROTOCOL_SHUFFLES if self.paper_protocol else 0
        if self.paper_protocol and not self.shuffles:
            raise ValueError(
                "`paper_protocol` needs `shuffles` of 1 or more: "
                "its figures mislead without the shuffled ones beside them"
            )
        return self


class IcFigures(Reply):
    ic: float | None
    ic_interval: Bounds | None
    r2: float | None


class LevelResult(IcFigures):
    level: int
    coverage: float | None


class BaselineResult(Reply):
    forecasts: int
    crps: float | None
    coverage: float | None
    crps_skill: float | None = Field(description="The baseline's own, over `historical`")
    gain: float | None = Field(description="1 − the model's CRPS / this baseline's")
    gain_interval: Bounds | None = Field(description="95%; null where the outcomes are too few")


class ShuffledControl(Reply):
    runs: int
    ic: float = Field(description="The mean of `ics`")
    ics: list[float] = Field(description="0 for a run whose estimate never left the naive one")
    p_value: float = Field(description="The share of runs, the real one too, with as high an IC")


class Controls(Reply):
    """Each is null unless it was run."""

    shuffled: ShuffledControl | None = None
    delayed: IcFigures | None = Field(None, description="With the signals one row later")


class HorizonResult(Skill):
    """A figure is null where nothing was scored."""

    horizon: int
    coverage: float | None = Field(description="The share of outcomes inside the interval")
    crps: float | None
    levels: list[LevelResult]
    baselines: dict[Baseline, BaselineResult]
    controls: Controls


class ProtocolLevel(Reply):
    level: int
    ic: float | None = Field(description="Of a month's daily estimates, summed. It is not skill")
    shuffled_ic: float | None = Field(description="The same on shuffled returns: the runs' mean")
    start_of_month_ic: float | None = Field(description="Of the estimate made before the month")


class PaperProtocol(Reply):
    months: int
    shuffles: int
    levels: list[ProtocolLevel]


class Findings(Reply):
    """All are null until the backtest is done."""

    results: list[HorizonResult] | None = None
    paper_protocol: PaperProtocol | None = None
    without_vintages: list[str] | None = Field(
        None, description="Economic series loaded without their revisions, which flatters them"
    )
    warnings: list[Notice] | None = None


class Pinned(Reply):
    """What a backtest runs, as fixed when it was posted."""

    model: str | None = Field(description="Null for a definition that was not saved")
    model_version: int | None
    request: BacktestRequest = Field(description="With the whole definition, and every default")


class Backtest(Findings, Pinned, Job):
    pass


class BacktestList(Page):
    backtests: list[Backtest]


class RowsQuery(Origins):
    horizon: Horizon | None = Field(None, description="By default all of the backtest's")
    format: TableFormat = Field("json", description="CSV is not paged")
    cursor: Id | None = Field(None, description="The `next` of the page before")
    limit: int = Field(100_000, ge=1, le=100_000)


def level_field(level: int, part: str) -> str:
    return f"level_{level}_{part}"


def quantile_field(probability: float) -> str:
    return f"q_{probability}"


class ForecastRow(Reply):
    """One forecast as a flat row. Every row of an answer has the same fields.

    Beyond these, each level `k` has `level_k_estimate`, `level_k_lower` and `level_k_upper`, and
    each quantile a field such as `q_0.05`. A path with no level `k` repeats its last level.
    """

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float | None]

    origin: date
    horizon: int
    realized: float | None = Field(description="The outcome; null until it has ended")
    naive: float
    estimate: float
    lower: float
    upper: float
    attachment: str | None


class BacktestRows(Page):
    forecasts: list[ForecastRow]
