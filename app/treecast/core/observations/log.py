"""A series' log: every entry that it was ever sent, in the order received."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from treecast.core.arrays import Dates, Floats, Instants, Ints


class Timing(IntEnum):
    """How an entry's availability is found. The numbers are stored."""

    STATED = 0  # It gave its own time.
    RECEIVED = 1  # A revision or retraction that gave none.
    REBASED = 2  # Any value that gave none, in an upload that moved the series to another base.
    SCHEDULED = 3  # A first value that gave none: timed by the publication lag.
    NEXT = 4  # The same, dated after all that was stored before its upload.
    CORRECTION = 5  # It takes the place of the entry that it corrects.


# The stored format: changing it takes a migration.
ENTRY = np.dtype(
    [
        ("date", "<M8[D]"),
        ("value", "<f8"),  # NaN retracts the date's value
        ("time", "<M8[us]"),  # as stated, or else when received
        ("corrects", "<i4"),  # a position in the log, or -1
        ("timing", "u1"),
    ]
)

Log = NDArray[np.void]
EMPTY: Log = np.empty(0, ENTRY)


def new_entries(
    dates: Dates,
    values: Floats | float,
    times: Instants | np.datetime64,
    timing: Ints | Timing,
    corrects: Ints | int = -1,
) -> Log:
    entries = np.empty(len(dates), ENTRY)
    entries["date"], entries["value"], entries["time"] = dates, values, times
    entries["timing"], entries["corrects"] = timing, corrects
    return entries


def pack(log: Log) -> memoryview:
    return log.view(np.uint8).data


def unpack(parts: Iterable[bytes | memoryview]) -> Log:
    """One read-only log of the packed parts, in their order."""
    return np.frombuffer(b"".join(parts), ENTRY)
