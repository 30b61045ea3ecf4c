"""A model's panel of signals."""

import datetime as dt
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from treecast.contract.base import Day, Input, Instant, Notice, Page, Reply

MAX_ROWS = 100_000


class PanelQuery(Input):
    as_of: Instant | None = Field(None, description="The panel as it was known then")
    start: Day | None = Field(None, alias="from")
    end: Day | None = Field(None, alias="to")
    limit: int = Field(MAX_ROWS, ge=1, le=MAX_ROWS, description="Rows per page of JSON")
    cursor: Day | None = Field(None, description="The `next` of the page before")
    format: Literal["json", "csv"] = "json"

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError("`from` is after `to`")
        return self


class PanelRow(Reply):
    """A field per signal follows the date. It is null where the signal has no value."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, float | None]

    date: dt.date


class PanelPage(Page):
    model: str
    signals: list[str] = Field(description="The fields of a row, after `date`")
    rows: list[PanelRow]
    warnings: list[Notice]
