"""Estimate a target's alpha from the history of stored series."""

import numpy as np
from pydantic import ValidationError

from treecast.contract.alphas import (
    EstimatedAlphas,
    EstimatedAsset,
    EstimatedSource,
    EstimateRequest,
)
from treecast.contract.base import Notice
from treecast.contract.models import ModelDefinition
from treecast.core.alphas.regression import Estimate, estimate
from treecast.core.alphas.risk import posterior_volatility
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.forecasting.outcomes import naive_returns, outcomes
from treecast.core.forecasting.target import check_returns
from treecast.core.instants import to_instant
from treecast.errors import Conflict, InvalidInput
from treecast.services.alphas.history import LaggedSignal, choose_sources, lagged_signals
from treecast.services.alphas.warnings import skill_warnings
from treecast.services.definitions import resolve_definition
from treecast.services.panels.loading import read_histories_of, series_panel
from treecast.services.panels.techniques import add_model_signals
from treecast.store.database import Database, database_now

# Further than this from its mean, in deviations, a value is a slip or in another unit.
LARGEST_SCORE = 1_000


def estimate_alphas(database: Database, request: EstimateRequest) -> EstimatedAlphas:
    with database.read() as connection:
        definition = resolve_definition(connection, _as_model(request))
        as_of = request.as_of or database_now(connection)
    histories = read_histories_of(database, definition.series_ids)
    loaded = series_panel(histories, definition, as_of)
    check_returns(loaded.panel)
    # Without the database, as a key that may only read must store no fits.
    panel, warnings = add_model_signals(None, loaded.panel, definition.model_signals)

    horizon, realized = request.horizon, outcomes(panel.returns, request.horizon)
    candidates = lagged_signals(panel, histories, definition, request.lags, to_instant(as_of))
    sources, sample, left_out = choose_sources(candidates, ~np.isnan(realized), horizon)
    values = np.reshape([source.values for source in sources], (-1, len(realized))).T
    found = estimate(values[sample], realized[sample], values[-1], horizon)
    _check_scale(sources, found)

    rows_per_year = CADENCES[panel.frequency].rows_per_year
    naive = horizon * naive_returns(panel.returns, rows_per_year, request.naive)[-1]
    warnings += left_out
    warnings += skill_warnings([source.name for source in sources], found.ics, found.combined_ic)
    if as_of >= loaded.late_at:
        message = f"The last row of '{request.target}' is {panel.dates[-1]}; the next is overdue."
        warnings.append(Notice(code="target_late", message=message))
    asset = EstimatedAsset(
        id=request.target,
        alpha=found.alpha,
        expected_return=naive + found.alpha,
        posterior_volatility=posterior_volatility(found.volatility, found.combined_ic),
        combined_ic=found.combined_ic,
        naive=naive,
        volatility=found.volatility,
    )
    return EstimatedAlphas(
        as_of=as_of,
        origin=panel.dates[-1].item(),
        horizon=horizon,
        observations=sample.sum(),
        assets=[asset],
        sources=_described(sources, found),
        correlation=found.correlation.tolist(),
        combined_ic=found.combined_ic,
        warnings=warnings,
    )


def _as_model(request: EstimateRequest) -> ModelDefinition:
    try:
        return ModelDefinition(target=request.target, signals=request.signals)
    except ValidationError as error:
        raise InvalidInput.of("signals", str(error.errors()[0]["ctx"]["error"])) from None


def _check_scale(sources: list[LaggedSignal], found: Estimate) -> None:
    for source, score, weight in zip(sources, found.scores, found.weights, strict=True):
        if not (abs(score) <= LARGEST_SCORE and np.isfinite(weight)):
            raise Conflict(
                f"The value of '{source.name}' at the origin, {source.values[-1]:g}, is out of "
                "all scale with its history, so the regression cannot speak for it. "
                "Correct it, or leave the signal out."
            )


def _described(sources: list[LaggedSignal], found: Estimate) -> list[EstimatedSource]:
    ics, weights = found.ics, found.weights
    return [
        EstimatedSource(
            name=source.name,
            signal=source.signal,
            lag=source.lag,
            ic=ics[at],
            sample_ic=found.sample_ics[at],
            ic_interval=found.intervals[at],
            adjusted_ic=found.adjusted_ics[at],
            score=found.scores[at],
            weight=weights[at],
        )
        for at, source in enumerate(sources)
    ]
