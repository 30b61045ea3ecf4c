"""A walk's own out-of-sample record."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from math import inf
from typing import TypeVar

import numpy as np

from treecast.core.arrays import Bools, Floats
from treecast.core.evaluation.bootstrap import Bounds, Correlation, information_coefficient
from treecast.core.evaluation.scores import Scores, gain, historical_scores, mean, reduction
from treecast.core.evaluation.verdicts import judge
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.steps import Steps
from treecast.core.forecasting.walk import Walk, walk
from treecast.core.signals.panel import Panel
from treecast.terms import Verdict

RECORDED_COVERAGE = 0.9


@dataclass(frozen=True)
class Skill:
    """A figure is None where nothing was scored, and the IC also where it has no meaning."""

    forecasts: int
    ic: float | None
    ic_interval: Bounds | None
    r2: float | None
    coverage: float | None
    crps_skill: float | None
    verdict: Verdict
    reason: str


Judged = TypeVar("Judged", bound=Skill)


@dataclass(frozen=True)
class Record:
    """The forecasts of one horizon whose origin lies in `period` and whose outcome has ended."""

    steps: Steps
    horizon: int
    period: range

    @property
    def scored(self) -> Bools:
        rows = self.steps.rows
        within = (rows >= self.period.start) & (rows < self.period.stop)
        return within & np.isfinite(self.steps.realized)

    def correlation(self, estimate: Floats | None = None) -> Correlation:
        return information_coefficient(*self._beyond_naive(estimate), self.horizon, learnt=True)

    def r2(self, estimate: Floats | None = None) -> float | None:
        forecast, outcome = self._beyond_naive(estimate)
        return reduction((outcome - forecast) ** 2, outcome**2)

    def skill(self, historical: Scores, delayed: Correlation | None = None) -> Skill:
        rows = self.steps.rows[self.scored]
        scores = Scores.of_steps(self.steps, len(historical.crps))
        found, r2 = self.correlation(), self.r2()
        judgement = judge(len(rows), self.horizon, found, r2, delayed)
        return Skill(
            forecasts=len(rows),
            ic=found.ic,
            ic_interval=found.interval,
            r2=r2,
            coverage=mean(scores.covered[rows]),
            crps_skill=gain(scores, historical, rows),
            verdict=judgement.verdict,
            reason=judgement.reason,
        )

    @property
    def shows_skill(self) -> bool:
        verdict = judge(int(self.scored.sum()), self.horizon, self.correlation(), None).verdict
        return verdict in ("skill", "suspicious")

    def _beyond_naive(self, estimate: Floats | None) -> tuple[Floats, Floats]:
        """The estimates, by default the forecast's own, and the outcomes."""
        steps, scored = self.steps, self.scored
        estimate = steps.estimate if estimate is None else estimate
        return (estimate - steps.naive)[scored], (steps.realized - steps.naive)[scored]


def skill_records(
    panel: Panel, settings: WalkSettings, made: Walk, own_signals: Collection[str] = ()
) -> dict[int, Skill]:
    """Per horizon, what a default backtest would say of `made`, a walk at `RECORDED_COVERAGE`.

    `own_signals` are made from the target alone, so they cannot close after it.
    """
    records = records_of(made.steps, range(len(panel.returns)))
    due = due_for_delay_check(panel, settings, records)
    delayed = delayed_records(panel, settings, due, own_signals)
    skills = {
        horizon: record.skill(
            historical_scores(panel.returns, horizon, RECORDED_COVERAGE),
            delayed[horizon].correlation() if horizon in delayed else None,
        )
        for horizon, record in records.items()
    }
    return pass_on_suspicion(skills)


def pass_on_suspicion(skills: Mapping[int, Judged]) -> dict[int, Judged]:
    """A longer outcome holds the shorter one, so a leak is still in it, only diluted."""
    doubted = min((h for h, skill in skills.items() if skill.verdict == "suspicious"), default=inf)
    doubt = f"The record at horizon {doubted} is suspicious, and this one rests on the same rows."
    return {
        horizon: replace(skill, verdict="suspicious", reason=doubt)
        if skill.verdict == "skill" and horizon > doubted
        else skill
        for horizon, skill in skills.items()
    }


def records_of(steps: Mapping[int, Steps], period: range) -> dict[int, Record]:
    return {horizon: Record(steps[horizon], horizon, period) for horizon in steps}


def due_for_delay_check(
    panel: Panel, settings: WalkSettings, records: Mapping[int, Record]
) -> dict[int, Record]:
    """Those whose skill could come from signals that close after the target's market."""
    if panel.frequency != "daily" or settings.delay is not None:
        return {}
    return {horizon: record for horizon, record in records.items() if record.shows_skill}


def delayed_records(
    panel: Panel,
    settings: WalkSettings,
    records: Mapping[int, Record],
    own_signals: Collection[str],
    progress: Callable[[float], None] | None = None,
) -> dict[int, Record]:
    """The same records from a walk that sees all but `own_signals` one row later."""
    if not records:
        return {}
    own, later = [name in own_signals for name in panel.names], panel.delayed(1)
    mixed = replace(
        panel,
        values=np.where(own, panel.values, later.values),
        stopped=np.where(own, panel.stopped, later.stopped),
    )
    steps = walk(mixed, settings, list(records), progress=progress).steps
    return {horizon: replace(record, steps=steps[horizon]) for horizon, record in records.items()}
