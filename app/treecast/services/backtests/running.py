"""Run a backtest, in a worker's subprocess."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from datetime import date, datetime
from typing import Any

import numpy as np

from treecast.contract.backtests import BacktestRequest, Findings, Pinned
from treecast.contract.models import ModelDefinition
from treecast.core.arrays import Dates, Floats
from treecast.core.evaluation.backtest import backtest
from treecast.core.evaluation.plan import Plan
from treecast.core.evaluation.shuffling import Rebuild, with_history_of
from treecast.core.instants import to_instant
from treecast.core.signals.history import History
from treecast.core.signals.panel import Panel
from treecast.services.backtests.rows import check_size, pack_rows
from treecast.services.definitions import own_signals, walk_settings
from treecast.services.forecasts.publication import notices_of
from treecast.services.jobs import JobOutput, Progress
from treecast.services.panels.loading import read_histories_of, series_panel
from treecast.services.panels.techniques import add_model_signals
from treecast.store.database import Database


class _Pulse:
    """Repeats the last progress during work that cannot tell its share, so that it can be ended."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._share = 0.0

    def report(self, share: float) -> None:
        self._share = share
        self._progress(share)

    def beat(self) -> None:
        self._progress(self._share)


def run(database: Database, pinned: dict[str, Any], progress: Progress) -> JobOutput:
    request = Pinned.model_validate(pinned).request
    definition, as_of = request.model, request.as_of
    assert isinstance(definition, ModelDefinition)
    assert as_of is not None
    pulse = _Pulse(progress)
    histories = read_histories_of(database, definition.series_ids)
    loaded = series_panel(histories, definition, as_of)
    plan = _plan(request, definition, loaded.panel.dates)
    check_size(len(loaded.panel.dates), plan, definition.settings.max_levels)
    panel, warnings = add_model_signals(
        database, loaded.panel, definition.model_signals, pulse.beat
    )
    rebuild = rebuilder(histories, definition, as_of, pulse.beat)
    done = backtest(panel, walk_settings(definition), plan, rebuild, pulse.report)
    warnings += notices_of(done.walk.forecast)
    findings = Findings.model_validate(
        {
            "results": [asdict(result) for result in done.results],
            "paper_protocol": done.paper_protocol and asdict(done.paper_protocol),
            "without_vintages": loaded.without_vintages,
            "warnings": warnings,
        }
    )
    return JobOutput(findings.model_dump(mode="json"), pack_rows(panel, done.walk.steps, plan))


def rebuilder(
    histories: Mapping[str, History],
    definition: ModelDefinition,
    as_of: datetime,
    beat: Callable[[], None] | None = None,
) -> Rebuild:
    """Makes every signal afresh: one that is made from the target must not keep the real order."""

    def rebuild(returns: Floats) -> Panel:
        target = with_history_of(returns, histories[definition.target], to_instant(as_of))
        panel = series_panel({**histories, target.id: target}, definition, as_of).panel
        # Fits to shuffled returns are of no use to any other job, so none is kept.
        return add_model_signals(
            None, replace(panel, returns=returns), definition.model_signals, beat
        )[0]

    return rebuild


def _plan(request: BacktestRequest, definition: ModelDefinition, dates: Dates) -> Plan:
    first = np.searchsorted(dates, np.datetime64(request.start or date.min))
    beyond = np.searchsorted(dates, np.datetime64(request.end or date.max), side="right")
    return Plan(
        horizons=request.horizons or (),
        period=range(first, beyond),
        coverage=request.coverage,
        quantiles=request.quantiles,
        baselines=request.baselines,
        shuffles=request.shuffles or 0,
        delay_check=request.delay_check,
        own_signals=own_signals(definition),
        paper_protocol=request.paper_protocol,
    )
