"""Raw views, their scores, and the alphas that they make."""

from datetime import date, datetime
from typing import Annotated, Any, Literal, NotRequired, Self

from pydantic import BeforeValidator, Field, StrictInt, Tag, model_validator
from typing_extensions import TypedDict

from treecast.contract.base import Id, Input, Instant, Notice, Reply
from treecast.contract.models import MAX_HORIZON, MAX_SIGNALS, Signal

MAX_ASSETS = 100_000
MAX_SOURCES = 100
MAX_VIEWS = 1_000_000
MAX_MATRIX_SIDE = 2_000
MAX_LAGS = 60
NAMED_ICS = {"good": 0.05, "great": 0.10, "world_class": 0.15}
# A product of three such numbers is still finite.
LARGEST = 1e100
# Listing every fault of a million values would take long and help nobody.
_FIRST_FAULT = Field(fail_fast=True)

ViewKind = Literal["tip", "up_down", "buy_sell", "fractile", "rank", "numeric"]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Number = Annotated[float, Field(strict=True, ge=-LARGEST, le=LARGEST)]
Size = Annotated[float, Field(strict=True, ge=0, le=LARGEST)]
Vector = Annotated[list[Number], Field(min_length=1, max_length=MAX_MATRIX_SIDE), _FIRST_FAULT]
Matrix = Annotated[list[Vector], Field(min_length=1, max_length=MAX_MATRIX_SIDE), _FIRST_FAULT]
View = Annotated[float, Field(strict=True), Tag("[number]")] | Annotated[Name, Tag("[word]")] | None


def _read_ic(value: Any) -> Any:
    if isinstance(value, str) and value not in NAMED_ICS:
        raise ValueError(f"give a number from -1 to 1, or one of {', '.join(NAMED_ICS)}")
    return NAMED_ICS[value] if isinstance(value, str) else value


IC = Annotated[
    float,
    Field(strict=True, ge=-1, le=1),
    BeforeValidator(
        _read_ic, json_schema_input_type=float | Literal["good", "great", "world_class"]
    ),
]


class Scoring(Input):
    """How raw views are to be scored."""

    up_share: float | None = Field(
        None,
        strict=True,
        gt=0,
        lt=1,
        description="For `up_down`: how often this source calls up. By default, as in these calls",
    )
    best: Literal["lowest", "highest"] | None = Field(
        None, description="Required for `rank` and `fractile`; `highest` for `numeric`"
    )
    method: Literal["linear", "normal"] = Field(
        "linear", description="`normal` keeps only the order of numbers, and spaces them normally"
    )


class ScoresRequest(Scoring):
    kind: ViewKind
    values: Annotated[list[View], _FIRST_FAULT] = Field(
        min_length=1, max_length=MAX_VIEWS, description="Null is no view"
    )
    weights: Annotated[list[Size | None], _FIRST_FAULT] | None = Field(
        None, description="One per value, for their mean and deviation"
    )


class Scores(Reply):
    scores: list[float | None]


# A plain dict, as thousands of models would cost more than the alphas do.
class Asset(TypedDict):
    """`naive` is the consensus return, 0 by default; or give `beta`, with a `benchmark_return`."""

    id: Name
    volatility: Size
    naive: NotRequired[Number | None]
    beta: NotRequired[Number | None]
    benchmark_return: NotRequired[Number | None]


class Source(Scoring):
    name: Name
    ic: IC
    scores: Annotated[dict[str, Number | None], _FIRST_FAULT] | None = Field(
        None, description="By asset"
    )
    kind: ViewKind | None = Field(None, description="Of `values`")
    values: Annotated[dict[str, View], _FIRST_FAULT] | None = Field(
        None, description="Raw views by asset, in place of `scores`"
    )
    weights: Annotated[dict[str, Size | None], _FIRST_FAULT] | None = Field(
        None, description="By asset"
    )

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if (self.scores is None) == (self.values is None):
            raise ValueError("give either `scores`, or raw `values` with their `kind`")
        if self.scores is not None:
            for field in ("kind", "weights", *Scoring.model_fields):
                if getattr(self, field) != Source.model_fields[field].default:
                    raise ValueError(
                        f"`{field}` is for raw `values`; `scores` are used as they are"
                    )
        return self


class AlphasRequest(Input):
    assets: list[Asset] = Field(min_length=1, max_length=MAX_ASSETS)
    sources: list[Source] = Field(min_length=1, max_length=MAX_SOURCES)
    correlation: Matrix | None = Field(None, description="Among sources: by default none")
    asset_correlation: Matrix | None = Field(
        None, description="Among the assets' returns. It asks for `posterior_correlation`"
    )
    benchmark_return: Number | None = Field(
        None, description="The benchmark's expected excess return, for assets with a `beta`"
    )

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if len(self.assets) * len(self.sources) > MAX_VIEWS:
            raise ValueError(f"assets times sources is at most {MAX_VIEWS:,}; send fewer assets")
        return self


class AssetAlpha(Reply):
    id: str
    alpha: float
    expected_return: float = Field(description="The naive forecast plus `alpha`")
    posterior_volatility: float
    combined_ic: float = Field(description="Of the sources that cover this asset")


class AdjustedSource(Reply):
    name: str
    ic: float
    adjusted_ic: float = Field(description="Its weight, for an asset that has every source")


class Alphas(Reply):
    assets: list[AssetAlpha]
    sources: list[AdjustedSource]
    combined_ic: float | None = Field(
        description="Of every source. Null if that would exceed 1, which no asset's own does"
    )
    posterior_correlation: list[list[float | None]] | None
    warnings: list[Notice]


class GeneralRequest(Input):
    forecasts: Vector
    expected_forecasts: Vector
    forecast_covariance: Matrix
    cross_covariance: Annotated[list[Vector], _FIRST_FAULT] = Field(
        min_length=1,
        max_length=MAX_ASSETS,
        description="Of returns with forecasts: a row per asset",
    )
    return_covariance: Matrix | None = Field(None, description="Asks for `posterior_covariance`")


class GeneralAlphas(Reply):
    alphas: list[float]
    weights: list[list[float]] = Field(description="A row per asset, a column per forecast")
    posterior_covariance: list[list[float]] | None


class EstimateRequest(Input):
    target: Id = Field(description="A series of kind `price` or `return`")
    signals: list[Signal] = Field(min_length=1, max_length=MAX_SIGNALS, description="As a model's")
    horizon: StrictInt = Field(1, ge=1, le=MAX_HORIZON, description="In rows of the target")
    lags: StrictInt = Field(
        0, ge=0, le=MAX_LAGS, description="Older values of each signal that count as sources too"
    )
    naive: float | None = Field(
        None, gt=-1, le=1, description="The consensus return per year, as a decimal"
    )
    as_of: Instant | None = None

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if len(self.signals) * (self.lags + 1) > MAX_SIGNALS:
            raise ValueError(f"signals and their `lags` may make at most {MAX_SIGNALS} sources")
        return self


class EstimatedAsset(AssetAlpha):
    naive: float
    volatility: float = Field(description="Of the outcomes, over the horizon")


class EstimatedSource(Reply):
    name: str
    signal: str
    lag: int
    ic: float = Field(description="Shrunk by its uncertainty")
    sample_ic: float = Field(description="Its correlation with the outcomes")
    ic_interval: tuple[float, float] = Field(description="95%, around `sample_ic`")
    adjusted_ic: float
    score: float = Field(description="Of its value at the origin")
    weight: float = Field(description="The alpha per unit of the signal")


class EstimatedAlphas(Reply):
    as_of: datetime
    origin: date
    horizon: int
    observations: int = Field(description="Origins with every source and a known outcome")
    assets: list[EstimatedAsset]
    sources: list[EstimatedSource]
    correlation: list[list[float]] = Field(description="Among sources")
    combined_ic: float
    warnings: list[Notice]
