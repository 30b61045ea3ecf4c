"""Load a model's panel: its target and signals, from one snapshot, as known at an instant."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from treecast.contract.base import Notice
from treecast.contract.models import ModelDefinition
from treecast.contract.steps import PairStep, PeriodStep, SeriesSignal
from treecast.contract.steps import Step as StepDefinition
from treecast.core.instants import to_datetime, to_instant
from treecast.core.signals.assembly import assemble_panel
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel
from treecast.core.signals.recipes import Recipe, Step
from treecast.errors import Conflict
from treecast.services.panels.techniques import add_model_signals
from treecast.services.series.describing import no_such_series
from treecast.store.database import Database
from treecast.store.observations import read_histories


@dataclass(frozen=True)
class LoadedPanel:
    panel: Panel
    warnings: list[Notice]
    late_at: datetime  # from when the target's feed counts as late
    next_change_at: datetime | None  # when the next value that is already stored becomes known
    without_vintages: list[str]


def load_panel(database: Database, definition: ModelDefinition, as_of: datetime) -> LoadedPanel:
    loaded = series_panel(read_histories_of(database, definition.series_ids), definition, as_of)
    panel, warnings = add_model_signals(database, loaded.panel, definition.model_signals)
    return replace(loaded, panel=panel, warnings=warnings)


def read_histories_of(database: Database, ids: Iterable[str]) -> dict[str, History]:
    wanted = sorted(ids)
    with database.read() as connection:
        histories = read_histories(connection, wanted)
    if unknown := [series for series in wanted if series not in histories]:
        raise no_such_series(*unknown)
    return histories


def series_panel(
    histories: Mapping[str, History], definition: ModelDefinition, as_of: datetime
) -> LoadedPanel:
    """The panel without its model signals. It reads nothing but `histories`."""
    instant = to_instant(as_of)
    target = histories[definition.target]
    if target.kind == "indicator":
        raise Conflict(
            f"'{target.id}' is an indicator, and a target must be a price or a return. "
            f"Set its kind with PUT /series/{target.id}."
        )
    recipes = {signal.name: recipe_of(signal) for signal in definition.series_signals}
    read = [histories[series] for series in sorted(definition.series_ids)]
    return LoadedPanel(
        panel=assemble_panel(histories, target.id, recipes, instant),
        warnings=[],
        late_at=to_datetime(target.overdue_at(instant)),
        next_change_at=next_change_at(read, as_of),
        # Daily indicators are market figures, which are not revised.
        without_vintages=[
            each.id
            for each in read
            if each.kind == "indicator" and each.frequency != "daily" and not each.revised
        ],
    )


def next_change_at(histories: Iterable[History], as_of: datetime) -> datetime | None:
    """When the next value that is already stored becomes known."""
    instant = to_instant(as_of)
    to_come = np.concatenate([each.available_at[each.available_at > instant] for each in histories])
    return to_datetime(to_come.min()) if len(to_come) else None


def recipe_of(signal: SeriesSignal) -> Recipe:
    return Recipe(signal.series, tuple(map(_step_of, signal.steps)))


def _step_of(step: StepDefinition) -> Step:
    if isinstance(step, PeriodStep):
        return Step(step.op, step.periods)
    other = Recipe(step.series, tuple(map(_step_of, step.steps)))
    return Step(step.op, 0 if isinstance(step, PairStep) else step.periods, other)
