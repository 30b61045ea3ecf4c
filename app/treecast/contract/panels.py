"""A model's panel of signals."""

import datetime as dt

from pydantic import ConfigDict, Field

from treecast.contract.base import DateRange, Day, Instant, Notice, Page, Reply, TableFormat

MAX_ROWS = 100_000


class PanelQuery(DateRange):
    as_of: Instant | None = Field(None, description="The panel as it was known then")
    limit: int = Field(MAX_ROWS, ge=1, le=MAX_ROWS, description="Rows per page of JSON")
    cursor: Day | None = Field(None, description="The `next` of the page before")
    format: TableFormat = "json"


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
