"""A column of text as instants in UTC."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.core.arrays import Instants
from treecast.core.periods import LAST_SECOND
from treecast.files.cells import Cells, as_bools, as_ints, distinct, filled, matches
from treecast.files.values.dates import read_dates

_INSTANT = (
    r"^(?P<day>.*?)(?:[Tt ](?P<hour>[01]?\d|2[0-3]):(?P<minute>[0-5]\d)"
    r"(?::(?P<second>[0-5]\d)(?:[.,](?P<fraction>\d{1,6})\d*)?)? ?"
    r"(?:[Zz]|UTC|GMT|(?P<sign>[+-])(?P<hours>[01]\d|2[0-3]):?(?P<minutes>[0-5]\d)?))?$"
)
_TIME_WITHOUT_OFFSET = r".*:.*|.*\d[Tt]\d\d.*|[-/.\d]{8,} .*"
_RANGE = np.array(["0001-01-01", "9999-12-31T23:59:59.999999"], dtype="datetime64[us]")
_NO_INSTANT = (
    "is not an instant. Give a date such as 2024-12-31, or a time with its offset "
    "such as 2024-12-31T21:00:00Z."
)


def read_instants(cells: Cells, day_first: bool | None = None) -> Instants:
    """An empty cell is NaT, and a bare date is the end of that day."""
    text, codes = distinct(cells.text)
    found = pc.extract_regex(text, _INSTANT)
    cells.refuse(~as_bools(found.is_valid())[codes], _NO_INSTANT)
    cells.refuse(matches(found.field("day"), _TIME_WITHOUT_OFFSET)[codes], _NO_INSTANT)

    given = np.flatnonzero(filled(text))
    found = found.take(given)
    column = read_dates(
        Cells(found.field("day"), lambda index: cells.place(int((codes == given[index]).argmax()))),
        day_first,
    )
    hour, minute, second, hours, minutes = (
        as_ints(found.field(name)) for name in ("hour", "minute", "second", "hours", "minutes")
    )
    east = np.where(as_bools(pc.equal(found.field("sign"), pa.scalar("-"))), -1, 1)
    seconds = (hour - east * hours) * 3600 + (minute - east * minutes) * 60 + second
    seconds = np.where(filled(found.field("hour")), seconds, LAST_SECOND.astype(np.int64))
    microseconds = seconds * 10**6 + as_ints(pc.ascii_rpad(found.field("fraction"), 6, "0"))

    instants = np.full(len(text), np.datetime64("NaT", "us"))
    instants[given] = column.dates + microseconds.astype("timedelta64[us]")
    outside = (instants < _RANGE[0]) | (instants > _RANGE[1])
    cells.refuse(outside[codes], "lies outside the years 1 to 9999.")
    return instants[codes]
