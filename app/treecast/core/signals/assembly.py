"""From the histories of series to a panel."""

from collections.abc import Mapping

import numpy as np

from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel
from treecast.core.signals.recipes import Recipe
from treecast.core.signals.rows import Rows
from treecast.core.signals.target import target_returns


def assemble_panel(
    histories: Mapping[str, History],
    target: str,
    recipes: Mapping[str, Recipe],
    as_of: np.datetime64,
) -> Panel:
    """The target's rows as known at `as_of`, and each signal as it stood on each row's day."""
    dates, returns = target_returns(histories[target], as_of)
    rows = Rows(dates, histories[target].frequency, as_of)
    reader = SignalReader(histories, rows)
    values = np.empty((len(recipes), rows.count))
    stopped = np.empty(values.shape, dtype=bool)
    for index, recipe in enumerate(recipes.values()):
        column = reader.column(recipe)
        values[index], stopped[index] = column.values, column.stopped
    return Panel(dates, returns, tuple(recipes), values.T.copy(), stopped.T.copy(), rows.frequency)
