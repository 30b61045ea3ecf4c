"""Between the API's instants and the core's, and when stored data next changes by itself."""

from collections.abc import Iterable
from datetime import UTC, datetime

import numpy as np

from treecast.core.signals.history import History


def naive_instant(instant: datetime) -> np.datetime64:
    return np.datetime64(instant.astimezone(UTC).replace(tzinfo=None), "us")


def aware_instant(instant: np.datetime64) -> datetime:
    naive: datetime = min(instant, np.datetime64(datetime.max)).item()  # noqa: DTZ901
    return naive.replace(tzinfo=UTC)


def next_change_at(histories: Iterable[History], as_of: datetime) -> datetime | None:
    """When the next value that is already stored becomes known."""
    instant = naive_instant(as_of)
    to_come = np.concatenate([each.available_at[each.available_at > instant] for each in histories])
    return aware_instant(to_come.min()) if len(to_come) else None
