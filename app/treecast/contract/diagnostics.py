"""Where a model's past forecasts went wrong."""

from datetime import date

from pydantic import Field

from treecast.contract.base import Input, Instant, Notice, Reply
from treecast.contract.models import Horizon

MAX_PAIRS = 5000


class DiagnosticsQuery(Input):
    horizon: Horizon | None = Field(None, description="One of the model's; by default its first")
    as_of: Instant | None = Field(None, description="Use what was known then; by default now")
    bins: int = Field(10, ge=2, le=100, description="Of the calibration histogram")


class CalibrationBin(Reply):
    """The outcomes whose cumulative probability, as forecast, lay from `lower` to `upper`."""

    lower: float
    upper: float
    count: int
    share: float | None = Field(description="Of all outcomes: ideally `upper` − `lower`")


class AttachmentRun(Reply):
    """Consecutive origins with the same attachment node."""

    signal: str | None = Field(description="Null while no signal was usable")
    start: date = Field(alias="from")
    end: date = Field(alias="to")
    rows: int


class Nonlinearity(Reply):
    p_value: float | None = Field(description="Null with fewer than 100 residuals")
    detected: bool = Field(description="Whether `p_value` is under `threshold`")
    threshold: float


class Residuals(Reply):
    """Outcome less estimate, at origins a whole horizon apart."""

    count: int
    pairs: list[tuple[float, float]] = Field(
        description=f"Each residual and the next: the latest {MAX_PAIRS} pairs"
    )
    nonlinearity: Nonlinearity


class Diagnostics(Reply):
    model: str
    model_version: int
    horizon: int
    origin: date
    calibration: list[CalibrationBin]
    attachments: list[AttachmentRun]
    residuals: Residuals
    warnings: list[Notice]
