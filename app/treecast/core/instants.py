"""Between Python's aware datetimes and the core's instants, which are naive and in UTC."""

from datetime import UTC, datetime

import numpy as np


def to_instant(moment: datetime | np.datetime64) -> np.datetime64:
    """An aware datetime as the core counts time."""
    if isinstance(moment, datetime):
        offset = np.timedelta64(moment.utcoffset() or 0, "us")
        return np.datetime64(moment.replace(tzinfo=None), "us") - offset
    return moment


def to_datetime(instant: np.datetime64) -> datetime:
    naive: datetime = instant.astype("datetime64[us]").item()
    return naive.replace(tzinfo=UTC)
