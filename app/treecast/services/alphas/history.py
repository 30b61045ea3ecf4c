"""The sources of an estimate: each signal of a panel, and its older values."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from treecast.contract.base import Notice
from treecast.contract.models import ModelDefinition
from treecast.core.arrays import Bools, Floats
from treecast.core.evaluation.verdicts import MIN_INDEPENDENT_OUTCOMES
from treecast.core.periods import is_slower
from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel
from treecast.core.signals.recipes import Step
from treecast.core.signals.rows import Rows
from treecast.errors import Conflict
from treecast.services.panels.loading import recipe_of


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


def choose_sources(
    candidates: Iterable[LaggedSignal], known: Bools, horizon: int
) -> tuple[list[LaggedSignal], Bools, list[Notice]]:
    """The sources that can be used, the origins that all of them have, and why not the others."""
    needed = MIN_INDEPENDENT_OUTCOMES * horizon
    if known.sum() < needed:
        raise Conflict(
            f"Too little history: horizon {horizon} needs {needed + horizon} rows of the target, "
            f"which has {len(known)}. Load earlier data."
        )
    sources = list(candidates)
    reasons: dict[str, str] = {}
    sample = known
    # Longest first, so that a short history is what gives way.
    for source in sorted(sources, key=lambda each: (np.isnan(each.values).sum(), each.name)):
        shared = sample & ~np.isnan(source.values)
        if np.isnan(source.values[-1]):
            reasons[source.name] = "it has no value at the origin, or its feed has stopped"
        elif shared.sum() < needed:
            reasons[source.name] = f"it has {shared.sum()} usable rows, and needs {needed}"
        elif _is_constant(source, shared):
            reasons[source.name] = "it is constant"
        else:
            sample = shared
    for source in sources:
        if source.name not in reasons and _is_constant(source, sample):
            reasons[source.name] = "it is constant over the rows that all sources have"
    notices = [
        Notice(code="signal_excluded", message=f"Signal '{name}' is left out: {reason}.")
        for name, reason in reasons.items()
    ]
    return [source for source in sources if source.name not in reasons], sample, notices


def _is_constant(source: LaggedSignal, rows: Bools) -> bool:
    return bool(source.values[rows].min() == source.values[rows].max())
