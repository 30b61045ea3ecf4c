"""The sources of an estimate: each signal of a panel, and its older values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from treecast.contract.models import ModelDefinition
from treecast.core.arrays import Floats
from treecast.core.periods import is_slower
from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel
from treecast.core.signals.recipes import Step
from treecast.core.signals.rows import Rows
from treecast.services.panels import recipe_of


@dataclass(frozen=True)
class LaggedSignal:
    signal: str
    lag: int
    values: Floats  # per row; NaN where it has none, or its feed has stopped

    @property
    def name(self) -> str:
        # No id has a colon, so this is no other signal's name.
        return f"{self.signal}:lag{self.lag}" if self.lag else self.signal


def lagged_signals(
    panel: Panel,
    histories: Mapping[str, History],
    definition: ModelDefinition,
    lags: int,
    as_of: np.datetime64,
) -> Iterator[LaggedSignal]:
    """A lag is one row, or one of the signal's own periods if those are longer."""
    reader = SignalReader(histories, Rows(panel.dates, panel.frequency, as_of))
    slower = {
        signal.name: reader.spelt_out(recipe_of(signal))
        for signal in definition.series_signals
        if is_slower(histories[signal.series].frequency, than=panel.frequency)
    }
    for name in definition.signal_names:
        column = panel.names.index(name)
        stopped = panel.stopped[:, column]
        current = np.where(stopped, np.nan, panel.values[:, column])
        for lag in range(lags + 1):
            if lag and (recipe := slower.get(name)):
                older = reader.column(
                    replace(recipe, steps=(*recipe.steps, Step("lag", lag)))
                ).values
            else:
                older = np.concatenate([np.full(lag, np.nan), current])[: len(current)]
            yield LaggedSignal(name, lag, np.where(stopped, np.nan, older))
