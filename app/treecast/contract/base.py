"""The field types and base classes of every body."""

import re
import unicodedata
from datetime import UTC, date, datetime, time
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)

MAX_ID_LENGTH = 200
LONGEST_WAIT = 60  # seconds that one request may ask to be held
END_OF_DAY = time(23, 59, 59, tzinfo=UTC)

_ID_SEPARATORS = re.compile(r"[^\w.\-]+")
_BARE_DATE = re.compile(r"\d{4}-\d\d-\d\d")
# An unescaped "+" reaches a query parameter as a space.
_LOST_PLUS = re.compile(r"(T[\d:.]+) (\d\d:?\d\d)$")


def normalise_id(text: str) -> str:
    """Lower case, with each run of anything but letters, digits, `.`, `-` and `_` as one `_`."""
    normal = _ID_SEPARATORS.sub("_", unicodedata.normalize("NFKC", text).strip().lower())
    if not any(character.isalnum() for character in normal):
        raise ValueError("an id needs a letter or a digit")
    if len(normal) > MAX_ID_LENGTH:
        raise ValueError(f"an id has at most {MAX_ID_LENGTH} characters")
    return normal


def _read_instant(value: Any) -> Any:
    if isinstance(value, str):
        text = value.strip()
        try:
            if _BARE_DATE.fullmatch(text):
                value = date.fromisoformat(text)
            else:
                value = datetime.fromisoformat(_LOST_PLUS.sub(r"\1+\2", text))
        except ValueError:
            value = None
    if isinstance(value, datetime):
        if value.tzinfo is not None:
            return value
    elif isinstance(value, date):
        return datetime.combine(value, END_OF_DAY)
    raise ValueError(
        "give a date such as 2024-12-31, or an instant with its offset such as 2024-12-31T21:00:00Z"
    )


def _in_utc(instant: datetime) -> datetime:
    try:
        return instant.astimezone(UTC)
    except OverflowError:
        raise ValueError("the instant lies outside the years 1 to 9999") from None


def _read_day(value: Any) -> Any:
    # Left alone, pydantic would take 20240131 for seconds since 1970.
    if isinstance(value, date) or (isinstance(value, str) and _BARE_DATE.fullmatch(value)):
        return value
    raise ValueError("give a date such as 2024-12-31")


def _split_commas(value: Any) -> Any:
    items = [value] if isinstance(value, str) else value
    if isinstance(items, list) and all(isinstance(item, str) for item in items):
        return [part.strip() for item in items for part in item.split(",")]
    return value


Id = Annotated[str, Field(min_length=1), AfterValidator(normalise_id)]
Day = Annotated[date, BeforeValidator(_read_day)]
Instant = Annotated[
    AwareDatetime,
    BeforeValidator(_read_instant),
    AfterValidator(_in_utc),
    WithJsonSchema(
        {
            "anyOf": [
                {"type": "string", "format": "date-time"},
                {"type": "string", "format": "date"},
            ]
        }
    ),
]
CommaSeparated = BeforeValidator(_split_commas)
Distinct = AfterValidator(lambda items: list(dict.fromkeys(items)))
Ascending = AfterValidator(lambda items: sorted(set(items)))
TableFormat = Literal["json", "csv"]
Wait = Annotated[float, Field(ge=0, le=LONGEST_WAIT)]


class Input(BaseModel):
    """What a caller sends: an unknown field is refused, and so is NaN or infinity."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, serialize_by_alias=True)


class Reply(BaseModel):
    """What the server answers. Unknown fields pass, so that an old client reads a new server."""

    model_config = ConfigDict(extra="ignore", validate_by_name=True, serialize_by_alias=True)


class DateRange(Input):
    start: Day | None = Field(None, alias="from", description="The first date")
    end: Day | None = Field(None, alias="to", description="The last date")

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.start and self.end and self.start > self.end:
            raise ValueError(f"`from` is after `to`: {self.start} is later than {self.end}")
        return self


class PageQuery(Input):
    cursor: Id | None = Field(None, description="The `next` of the page before")
    limit: int = Field(1000, ge=1, le=10_000)


class Page(Reply):
    next: str | None = Field(None, description="Pass it back as `cursor`; null on the last page")


class Notice(Reply):
    """A warning: programs read its `code`, people its `message`."""

    code: str
    message: str
