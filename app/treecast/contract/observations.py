"""Uploading observations, and reading them back."""

from datetime import date, datetime
from typing import Annotated, Literal, NotRequired, Self

from pydantic import ConfigDict, Field, model_validator, with_config
from typing_extensions import TypedDict

from treecast.contract.base import (
    CommaSeparated,
    DateRange,
    Day,
    Id,
    Input,
    Instant,
    Notice,
    Page,
    Reply,
    TableFormat,
)
from treecast.contract.files import FileReport
from treecast.contract.series import Series, SeriesFields
from treecast.terms import DecimalMark, Delimiter, OnConflict

MAX_SERIES_READ = 1_000


# A dictionary, as a million models would take several times the time and the memory.
@with_config(ConfigDict(extra="forbid", allow_inf_nan=False, strict=True))
class NewObservation(TypedDict):
    series: str
    date: str
    value: float | None
    available_at: NotRequired[str | None]
    retracted: NotRequired[bool]


class Upload(Input):
    observations: list[NewObservation] = Field(min_length=1, fail_fast=True)


class UploadOptions(SeriesFields):
    """How to store rows. A series' fields are for those that the upload creates."""

    available_at: Instant | None = Field(
        None, description="When the values became known, for rows that do not say"
    )
    on_conflict: OnConflict = Field(
        "revise",
        description="What a changed value is: news (`revise`), or the repair of a mistake, "
        "whose place in time it takes (`correct`)",
    )
    dry_run: bool = Field(False, description="Give the same answer, but change nothing")


class UploadQuery(UploadOptions):
    column: list[str] = Field([], description="Take only this column; repeatable")
    series: Id | None = Field(None, description="Store a single column under this id")
    date_column: str | None = Field(None, description="Where a file has several")
    sheet: str | None = Field(None, description="By name; the first by default")
    table: int | None = Field(None, ge=1, le=10**6, description="Which of a file's tables, from 1")
    day_first: bool | None = Field(None, description="For dates such as 03/04/2020")
    decimal: DecimalMark | None = Field(None, description="For numbers such as 1,234")
    delimiter: Delimiter | None = Field(None, description="Of a CSV; by default told from it")
    missing: list[str] = Field([], description="One more marker of a missing value; repeatable")


class Counts(Reply):
    """Every row of an upload is in one of these."""

    inserted: int = Field(description="First values of their dates")
    revised: int = Field(description="Revisions, corrections and retractions")
    unchanged: int = Field(description="Equal to the value in force")
    skipped: int = Field(description="Missing, unfinished, or outdone by a later date of a period")


class DatedValue(Reply):
    date: date
    value: float


class UploadedSeries(Counts, Series):
    """The series as the upload leaves it, and what was read for it."""

    created: bool
    column: str = Field(description="The header as written")
    first_read: DatedValue | None
    last_read: DatedValue | None


class UploadResult(Counts):
    version: int = Field(description="Of the last change to any of these series")
    dry_run: bool
    series: list[UploadedSeries]
    warnings: list[Notice] = Field(description="The first 100")
    file: FileReport | None = Field(None, description="How a file was read")


class ObservationsQuery(DateRange):
    series: Annotated[list[Id], CommaSeparated] = Field(
        min_length=1,
        max_length=MAX_SERIES_READ,
        description="Repeatable, or separated by commas",
        examples=[["core_cpi"]],
    )
    as_of: Instant | None = Field(None, description="As known then; by default now")
    vintages: Literal["latest", "all", "audit"] = Field(
        "latest",
        description="`latest`: one value per date. `all`: every revision and retraction too. "
        "`audit`: also the mistakes that were corrected, and when each entry was received",
    )
    limit: int = Field(100_000, ge=1, le=1_000_000, description="Rows per page of JSON")
    cursor: str | None = Field(None, description="The `next` of the page before")
    format: TableFormat = "json"

    @model_validator(mode="after")
    def _check_format(self) -> Self:
        if self.vintages == "audit" and self.format == "csv":
            # Uploaded again, its mistakes would pass for revisions.
            raise ValueError("vintages=audit is JSON only. To export, use vintages=all")
        return self


class Observation(Reply):
    series: str
    date: date
    value: float | None = Field(description="Null for a retraction")
    available_at: datetime
    retracted: bool = Field(False, description="With `vintages=all` or `audit`")
    received_at: datetime | None = Field(None, description="With `vintages=audit`")
    version: int | None = Field(None, description="Of its upload; with `vintages=audit`")
    correction: bool = Field(False, description="With `vintages=audit`")


class ObservationList(Page):
    observations: list[Observation]


class Retraction(Input):
    series: Id = Field(examples=["oil"])
    date: Day = Field(description="Any day of its period", examples=["1986-01-02"])
