"""The record of published forecasts."""

from datetime import date, datetime

from pydantic import Field

from treecast.contract.backtests import ForecastRow, Origins
from treecast.contract.base import Id, Page, PageQuery, Reply, TableFormat
from treecast.contract.models import Horizon
from treecast.terms import Verdict


class RecordQuery(PageQuery, Origins):
    model: Id | None = None
    horizon: Horizon | None = None
    latest: bool = Field(False, description="Each model's current forecast, from one snapshot")
    format: TableFormat = "json"


class RecordRow(ForecastRow):
    id: str
    model: str
    model_version: int
    target: str
    as_of: datetime
    probability_up: float
    verdict: Verdict
    stale: bool = Field(description="With `latest`, as of now; otherwise as it was first served")
    stale_reason: str | None = Field(description="The code of the first warning that made it so")


class RecordPage(Page):
    forecasts: list[RecordRow]


class Move(Reply):
    before: float | None
    after: float | None


class SignalMove(Move):
    signal: str


class Switch(Reply):
    before: str | None
    after: str | None


class DataChanges(Reply):
    origin_before: date
    origin_after: date
    series: list[str] = Field(description="Those with new, revised or retracted values")
    signals: list[SignalMove] = Field(description="Those whose cell on the last row differs")


class LevelChange(Reply):
    level: int
    signal: Switch
    estimate: Move
    lower: Move
    upper: Move


class Changes(Reply):
    """A part is null, or empty, where it did not change."""

    id: str
    previous: str | None = Field(description="The forecast before it, of that model and horizon")
    model_version: Move | None = None
    data: DataChanges | None = None
    estimate: Move | None = None
    naive: Move | None = None
    volatility: Move | None = None
    attachment: Switch | None = None
    levels: list[LevelChange] = Field(default_factory=list)
