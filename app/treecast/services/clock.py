"""Between the API's instants and the core's, and when stored data next changes by itself."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import cast

import numpy as np

from treecast.core.signals.history import History

_LAST_INSTANT = np.datetime64("9999-12-31T23:59:59", "us")


def naive_instant(instant: datetime) -> np.datetime64:
    return np.datetime64(instant.astimezone(UTC).replace(tzinfo=None), "us")


def aware_instant(instant: np.datetime64) -> datetime:
    return cast(datetime, min(instant, _LAST_INSTANT).item()).replace(tzinfo=UTC)


def next_change_at(histories: Iterable[History], as_of: datetime) -> datetime | None:
    """When the next value that is already stored becomes known."""
    instant = naive_instant(as_of)
    to_come = np.concatenate([each.available_at[each.available_at > instant] for each in histories])
    return aware_instant(to_come.min()) if len(to_come) else None
