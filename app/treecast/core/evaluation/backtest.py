"""Every step of a walk, scored beside baselines and controls."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace

from treecast.core.evaluation.baselines import COSTS, Comparison, baseline_scores, compare
from treecast.core.evaluation.bootstrap import Bounds, Correlation
from treecast.core.evaluation.paper_protocol import PaperProtocol, monthly_ics, side_by_side
from treecast.core.evaluation.plan import Plan
from treecast.core.evaluation.progress import Report, Stages
from treecast.core.evaluation.scores import Scores, covers, historical_scores, mean
from treecast.core.evaluation.shuffling import (
    Rebuild,
    ShuffledControl,
    ic_or_zero,
    shuffled_control,
    shuffled_panels,
    with_returns,
)
from treecast.core.evaluation.skill import (
    Record,
    Skill,
    delayed_records,
    due_for_delay_check,
    pass_on_suspicion,
    records_of,
)
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import Walk, walk
from treecast.core.signals.panel import Panel
from treecast.terms import Baseline


@dataclass(frozen=True)
class LevelResult:
    level: int
    ic: float | None
    ic_interval: Bounds | None
    r2: float | None
    coverage: float | None


@dataclass(frozen=True)
class DelayedControl:
    ic: float | None
    ic_interval: Bounds | None
    r2: float | None


@dataclass(frozen=True)
class Controls:
    """Each is None unless it was run."""

    shuffled: ShuffledControl | None
    delayed: DelayedControl | None


@dataclass(frozen=True)
class Result(Skill):
    horizon: int
    crps: float | None
    levels: list[LevelResult]
    baselines: dict[Baseline, Comparison]
    controls: Controls


@dataclass(frozen=True)
class Backtest:
    walk: Walk
    results: list[Result]  # none for a horizon that the history is too short for
    paper_protocol: PaperProtocol | None


def backtest(
    panel: Panel,
    settings: WalkSettings,
    plan: Plan,
    rebuild: Rebuild | None = None,
    progress: Report = lambda _: None,
) -> Backtest:
    """Shuffles need `rebuild` if any of the panel's signals was made from the target."""
    walks = 1 + (1 + plan.shuffles) * (1 + plan.paper_protocol)
    stages = Stages(progress, walks + sum(COSTS[baseline] for baseline in plan.baselines))
    made = walk(
        panel,
        settings,
        plan.horizons,
        coverage=plan.coverage,
        detail=True,
        quantiles=plan.quantiles,
        progress=stages.begin(),
    )
    plan = replace(plan, horizons=list(made.steps))
    records = records_of(made.steps, plan.period)
    baselines = {
        baseline: baseline_scores(baseline, panel, settings, plan, stages.begin(COSTS[baseline]))
        for baseline in plan.baselines
    }
    due = {} if plan.delay_check is False else due_for_delay_check(panel, settings, records)
    checked = records if plan.delay_check else due
    delayed = delayed_records(panel, settings, checked, plan.own_signals, stages.begin())
    shuffled, protocol = _shuffle(panel, settings, plan, rebuild or with_returns(panel), stages)
    results = {
        horizon: _result(
            record,
            historical_scores(panel.returns, horizon, plan.coverage),
            {baseline: scores[horizon] for baseline, scores in baselines.items()},
            Controls(shuffled_control(record, shuffled[horizon]), _control(delayed.get(horizon))),
            delayed[horizon].correlation() if horizon in due else None,
        )
        for horizon, record in records.items()
    }
    return Backtest(made, list(pass_on_suspicion(results).values()), protocol)


def _shuffle(
    panel: Panel, settings: WalkSettings, plan: Plan, rebuild: Rebuild, stages: Stages
) -> tuple[dict[int, list[float]], PaperProtocol | None]:
    """Each horizon's shuffled ICs, and the paper's protocol, which shares the shuffled panels."""
    ics: dict[int, list[float]] = {horizon: [] for horizon in plan.horizons}
    months = []
    if plan.paper_protocol:
        months.append(monthly_ics(panel, settings, plan.period, stages.begin()))
    for shuffled in shuffled_panels(panel, rebuild, plan.shuffles):
        steps = walk(shuffled, settings, plan.horizons, progress=stages.begin()).steps
        for horizon, record in records_of(steps, plan.period).items():
            ics[horizon].append(ic_or_zero(record))
        if plan.paper_protocol:
            months.append(monthly_ics(shuffled, settings, plan.period, stages.begin()))
    return ics, side_by_side(months[0], months[1:]) if months else None


def _control(record: Record | None) -> DelayedControl | None:
    if record is None:
        return None
    found = record.correlation()
    return DelayedControl(found.ic, found.interval, record.r2())


def _result(
    record: Record,
    historical: Scores,
    baselines: Mapping[Baseline, Scores],
    controls: Controls,
    delayed: Correlation | None,
) -> Result:
    scores = Scores.of_steps(record.steps, len(historical.crps))
    scored = record.steps.rows[record.scored]
    return Result(
        **asdict(record.skill(historical, delayed)),
        horizon=record.horizon,
        crps=mean(scores.crps[scored]),
        levels=[_level(record, level) for level in range(record.steps.level_estimate.shape[1])],
        baselines={
            baseline: compare(scores, theirs, historical, scored, record.horizon)
            for baseline, theirs in baselines.items()
        },
        controls=controls,
    )


def _level(record: Record, level: int) -> LevelResult:
    steps = record.steps
    estimate = steps.level_estimate[:, level]
    found = record.correlation(estimate)
    covered = covers(steps.level_lower[:, level], steps.level_upper[:, level], steps.realized)
    return LevelResult(
        level, found.ic, found.interval, record.r2(estimate), mean(covered[record.scored])
    )
