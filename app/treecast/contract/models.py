"""A model's definition, its versions and its tree."""

from collections import Counter
from datetime import date, datetime
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, StrictInt, Tag, model_validator

from treecast.contract.base import Distinct, Id, Input, Notice, Page, Reply
from treecast.contract.steps import SeriesSignal
from treecast.contract.techniques import ModelSignal
from treecast.terms import Preset, Side

MAX_SIGNALS = 500
MAX_MODEL_SIGNALS = 24
MAX_HORIZONS = 12
MAX_HORIZON = 260

Horizon = Annotated[int, Field(ge=1, le=MAX_HORIZON, description="In rows of the target")]
Horizons = Annotated[
    list[Annotated[StrictInt, Field(ge=1, le=MAX_HORIZON)]],
    Field(min_length=1, max_length=MAX_HORIZONS),
    Distinct,
]


def _form_of(signal: Any) -> str:
    if isinstance(signal, str):
        return "[id]"
    has_model = "model" in signal if isinstance(signal, dict) else hasattr(signal, "model")
    return "[model]" if has_model else "[series]"


# The brackets let an error's field path leave the tags out.
Signal = Annotated[
    Annotated[Id, Tag("[id]")]
    | Annotated[SeriesSignal, Tag("[series]")]
    | Annotated[ModelSignal, Tag("[model]")],
    Discriminator(_form_of),
]


class ModelSettings(Input):
    window: StrictInt | None = Field(
        None,
        ge=10,
        le=10_000,
        description="Rows that a signal needs to join the tree, and the `paper` preset's sample. "
        "By default 250 daily, 104 weekly, 60 monthly, 40 quarterly, 20 annual",
    )
    bins: StrictInt = Field(3, ge=1, le=50, description="Bins per signal, in the `paper` preset")
    max_levels: StrictInt = Field(4, ge=1, le=12, description="Most signals on the path")
    refresh_every: StrictInt | None = Field(
        None, ge=1, le=10_000, description="Rows between trees: by default 5 daily, otherwise 1"
    )
    side: Side = Field("upside", description="Which side of the mean similarity is measured on")
    min_similarity: float = Field(0, ge=0, le=1, description="The path ends at a weaker edge")
    delay: StrictInt | None = Field(
        None,
        ge=0,
        le=260,
        description="Rows by which all signals are shifted later. Stating it, 0 included, "
        "turns off the check for signals that close after the target",
    )
    naive: float | None = Field(
        None, gt=-1, le=1, description="The consensus return per year, as a decimal"
    )


class ModelDefinition(Input):
    target: Id = Field(description="A series of kind `price` or `return`")
    preset: Preset = "calibrated"
    horizons: Horizons | None = Field(
        None, description="By default [1, 5, 21] for a daily target, otherwise [1]"
    )
    settings: ModelSettings = Field(default_factory=ModelSettings)
    signals: list[Signal] = Field(default_factory=list, max_length=MAX_SIGNALS)

    @property
    def series_signals(self) -> list[SeriesSignal]:
        """The signals that are read from series, with each bare id spelt out."""
        return [
            SeriesSignal.bare(signal) if isinstance(signal, str) else signal
            for signal in self.signals
            if isinstance(signal, str | SeriesSignal)
        ]

    @property
    def model_signals(self) -> list[ModelSignal]:
        return [signal for signal in self.signals if not isinstance(signal, str | SeriesSignal)]

    @property
    def signal_names(self) -> list[str]:
        return [signal if isinstance(signal, str) else signal.name for signal in self.signals]

    @property
    def series_ids(self) -> set[str]:
        """Every series that the model reads."""
        return {self.target}.union(*(signal.series_ids for signal in self.series_signals))

    @model_validator(mode="before")
    @classmethod
    def _drop_read_only(cls, body: Any) -> Any:
        """What GET gives can be PUT back."""
        if not isinstance(body, dict):
            return body
        read_only = Model.model_fields.keys() - cls.model_fields.keys()
        return {field: value for field, value in body.items() if field not in read_only}

    @model_validator(mode="after")
    def _check_signals(self) -> Self:
        for name, uses in Counter(self.signal_names).items():
            if uses > 1:
                raise ValueError(f"signal '{name}' is listed {uses} times; each needs its own name")
            if name == "date":
                raise ValueError("'date' is the panel's own column; give the signal another name")
        if len(self.model_signals) > MAX_MODEL_SIGNALS:
            raise ValueError(f"at most {MAX_MODEL_SIGNALS} signals may have a `model`")
        from_series = {signal.name for signal in self.series_signals}
        for signal in self.model_signals:
            for name in signal.inputs:
                if name not in from_series:
                    raise ValueError(
                        f"signal '{signal.name}' has the input '{name}', "
                        "which is not one of this model's signals from a series"
                    )
        return self


class ModelVersion(Reply):
    id: str
    version: int
    created_at: datetime
    target: str
    preset: Preset
    horizons: list[int]
    settings: ModelSettings
    signals: list[Signal]


class Model(ModelVersion):
    status: Literal["pending", "ready", "failed"] = Field(description="Of its latest refresh")
    error: Notice | None = Field(description="Why the latest refresh failed")


class ModelList(Page):
    models: list[Model]


class VersionList(Page):
    versions: list[ModelVersion]


class TreeNode(Reply):
    signal: str
    parent: str | None
    similarity: float | None = Field(description="To its parent")
    depth: int


class ExcludedSignal(Reply):
    signal: str
    reason: str


class Tree(Reply):
    model: str
    model_version: int
    origin: date
    root: str | None
    attachment: str | None
    path: list[str] = Field(description="From the attachment node towards the root")
    nodes: list[TreeNode]
    excluded: list[ExcludedSignal]
    stale: bool
