"""From stored data to a publication: the one path of refreshes, replays and scenarios."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

import numpy as np

from treecast.contract.forecasts import Skill
from treecast.contract.models import ModelDefinition
from treecast.core.evaluation.scores import historical_scores
from treecast.core.evaluation.skill import RECORDED_COVERAGE, skill_records
from treecast.core.forecasting.walk import walk
from treecast.core.forecasting.walk import warm_up as warm_up_walk
from treecast.errors import InvalidInput
from treecast.services.definitions import own_signals, walk_settings
from treecast.services.forecasts.publication import Head, Publication, notices_of
from treecast.services.panels.loading import load_panel
from treecast.store.database import Database, database_now
from treecast.store.models import list_versions


@dataclass(frozen=True)
class Subject:
    model: str
    version: int
    definition: ModelDefinition
    as_of: datetime


@dataclass(frozen=True)
class Fit:
    publication: Publication
    signals: dict[str, float | None]  # the panel's last row
    next_change_at: datetime | None


def warm_up() -> None:
    """Compile or load every kernel that a fit uses, so that no caller waits for that."""
    warm_up_walk()
    historical_scores(np.zeros(2), 1, RECORDED_COVERAGE)


def fit(database: Database, subject: Subject, scenario: Mapping[str, float] | None = None) -> Fit:
    definition = subject.definition
    loaded = load_panel(database, definition, subject.as_of)
    panel, settings = loaded.panel, walk_settings(definition)
    result = walk(panel, settings, definition.horizons or (), scenario=scenario)
    skill = skill_records(panel, settings, result, own_signals(definition))
    head = Head(
        model=subject.model,
        model_version=subject.version,
        target=definition.target,
        preset=definition.preset,
        as_of=subject.as_of,
        late_at=loaded.late_at,
        warnings=loaded.warnings + notices_of(result.forecast),
        skill={horizon: Skill(**asdict(record)) for horizon, record in skill.items()},
    )
    last_row = [None if math.isnan(value) else value for value in panel.values[-1].tolist()]
    return Fit(
        Publication(head, result.forecast.to_bytes()),
        dict(zip(panel.names, last_row, strict=True)),
        loaded.next_change_at,
    )


def replay(
    database: Database,
    model_id: str,
    version: int,
    as_of: datetime | None,
    scenario: Mapping[str, float] | None = None,
) -> Publication:
    """The version that the request was checked against, on what was known at `as_of`, or now."""
    with database.read() as connection:
        [row] = list_versions(connection, model_id, after=version - 1, limit=1)
        as_of = as_of or database_now(connection)
    definition = ModelDefinition.model_validate(row.definition)
    for name in scenario or ():
        if name not in definition.signal_names:
            raise InvalidInput.of(f"signals.{name}", f"model '{model_id}' has no such signal")
    return fit(database, Subject(model_id, version, definition, as_of), scenario).publication
