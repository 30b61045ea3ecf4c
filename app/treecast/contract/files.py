"""How an uploaded file was read."""

from typing import Literal

from pydantic import Field

from treecast.contract.base import Notice, Reply
from treecast.terms import DecimalMark

DateOrder = Literal["day_first", "month_first"]
FileFormat = Literal["csv", "excel", "parquet"]
Layout = Literal["long", "wide", "across", "vintages", "calendar"]


class TakenColumn(Reply):
    column: str = Field(description="The header as written")
    series: str


class FileReport(Reply):
    format: FileFormat
    layout: Layout = Field(
        description="`long`: a row per observation. `wide`: a column per series. "
        "`across`: a row per series. `vintages`: a column per release. "
        "`calendar`: a row per year"
    )
    delimiter: str | None = None
    sheet: str | None = None
    other_sheets: list[str]
    table: int = 1
    other_tables: list[str] = Field(description="Each with its number, title and rows")
    first_row: int = Field(description="The first row of data, as an editor numbers it")
    last_row: int
    date_column: str
    date_order: DateOrder | None = Field(None, description="For dates such as 03/04/2020")
    decimal: DecimalMark = "point"
    columns_taken: list[TakenColumn] = Field(description="The first 1,000")
    columns_left: list[str] = Field(description="The first 1,000")
    notes: list[Notice]
