"""A series: what it is, and how much of it is stored."""

from datetime import date
from typing import Annotated

from pydantic import Field

from treecast.contract.base import Input, Page, PageQuery, Reply, TableFormat
from treecast.terms import Frequency, Kind, Unit

Lag = Annotated[int, Field(ge=0, le=3_650)]


class SeriesFields(Input):
    kind: Kind | None = Field(None, description="`indicator` by default, which cannot be a target")
    frequency: Frequency | None = Field(None, description="By default read from the dates")
    unit: Unit | None = Field(None, description="Of returns: `decimal` by default")
    publication_lag_days: Lag | None = Field(
        None,
        description="How many days a period's value takes to come out. By default 7, 45, 90 or "
        "180 for a weekly, monthly, quarterly or annual indicator, and otherwise 0",
    )


class SeriesDefinition(SeriesFields):
    """A field that is left out keeps its value, and a null one goes back to its default."""

    publication_lag_days: Annotated[Lag, Field(strict=True)] | None = Field(
        None, description="Changing it retimes every first value that came without `available_at`"
    )


class Series(Reply):
    id: str
    kind: Kind
    frequency: Frequency | None = Field(description="Null until it is given or values settle it")
    unit: Unit
    publication_lag_days: int | None
    count: int = Field(description="Dates that have a value")
    first: date | None
    last: date | None
    late: bool = Field(description="Its next value was due more than three weekdays ago")
    version: int = Field(description="Of the last change to it")


class SeriesQuery(PageQuery):
    format: TableFormat = "json"


class SeriesList(Page):
    series: list[Series]
