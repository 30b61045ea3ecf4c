"""A model's diagnostics, from a replay of its walk."""

from itertools import pairwise

from treecast.contract.diagnostics import (
    MAX_PAIRS,
    AttachmentRun,
    CalibrationBin,
    Diagnostics,
    DiagnosticsQuery,
    Nonlinearity,
    Residuals,
)
from treecast.contract.models import ModelDefinition
from treecast.core.evaluation.diagnostics import attachment_runs, rank_counts, residuals
from treecast.core.evaluation.nonlinearity import THRESHOLD
from treecast.core.forecasting.steps import Steps
from treecast.core.forecasting.walk import walk
from treecast.core.signals.panel import Panel
from treecast.services.definitions import choose_horizon, existing_model, walk_settings
from treecast.services.forecasts.publication import notices_of
from treecast.services.panels.loading import load_panel
from treecast.store.database import Database, database_now


def diagnose(database: Database, model_id: str, query: DiagnosticsQuery) -> bytes:
    """`Diagnostics`, as JSON."""
    with database.read() as connection:
        stored = existing_model(connection, model_id)
        as_of = query.as_of or database_now(connection)
    definition = ModelDefinition.model_validate(stored.definition)
    horizon = choose_horizon(model_id, definition.horizons or [], query.horizon)
    loaded = load_panel(database, definition, as_of)
    made = walk(loaded.panel, walk_settings(definition), [horizon])
    steps = made.steps[horizon]
    diagnostics = Diagnostics(
        model=model_id,
        model_version=stored.version,
        horizon=horizon,
        origin=made.forecast.origin,
        calibration=_calibration(steps, query.bins),
        attachments=_attachments(loaded.panel, steps),
        residuals=_residuals(steps, horizon),
        warnings=loaded.warnings + notices_of(made.forecast),
    )
    return diagnostics.model_dump_json().encode()


def _calibration(steps: Steps, bins: int) -> list[CalibrationBin]:
    counts = rank_counts(steps, bins).tolist()
    total = sum(counts)
    return [
        CalibrationBin(
            lower=index / bins,
            upper=(index + 1) / bins,
            count=count,
            share=count / total if total else None,
        )
        for index, count in enumerate(counts)
    ]


def _attachments(panel: Panel, steps: Steps) -> list[AttachmentRun]:
    columns, firsts, lasts = (part.tolist() for part in attachment_runs(steps))
    dates = panel.dates.tolist()
    return [
        AttachmentRun(
            signal=panel.names[column] if column >= 0 else None,
            start=dates[first],
            end=dates[last],
            rows=last - first + 1,
        )
        for column, first, last in zip(columns, firsts, lasts, strict=True)
    ]


def _residuals(steps: Steps, horizon: int) -> Residuals:
    left = residuals(steps, horizon)
    detected = left.p_value is not None and left.p_value < THRESHOLD
    return Residuals(
        count=len(left.values),
        pairs=list(pairwise(left.values[-MAX_PAIRS - 1 :].tolist())),
        nonlinearity=Nonlinearity(p_value=left.p_value, detected=detected, threshold=THRESHOLD),
    )
