"""One walk forward through history. A forecast is its last step, and a backtest all of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Floats
from treecast.core.distributions.scoring import CRPS_PROBABILITIES, central_probabilities, crps
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.forecasting.calibrated.run import run_calibrated
from treecast.core.forecasting.course import Course, Run
from treecast.core.forecasting.forecast import Forecast
from treecast.core.forecasting.needs import Needs, rows_for_quantile
from treecast.core.forecasting.notices import warnings_of
from treecast.core.forecasting.outcomes import naive_returns, outcomes
from treecast.core.forecasting.paper.run import run_paper
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.steps import Steps
from treecast.core.forecasting.target import check_returns, flat_start
from treecast.core.signals.panel import Panel
from treecast.core.tree.columns import Columns
from treecast.core.tree.growth import Trees


@dataclass(frozen=True)
class Walk:
    forecast: Forecast
    steps: dict[int, Steps]  # for each horizon that has enough history


def walk(
    panel: Panel,
    settings: WalkSettings,
    horizons: Sequence[int],
    *,
    coverage: float = 0.9,
    detail: bool = False,
    quantiles: Sequence[float] = (),
    scenario: Mapping[str, float] | None = None,
    progress: Callable[[float], None] | None = None,
) -> Walk:
    """Forecast from every row of the panel, each time from that row and those before it alone.

    `detail` adds each level and the `quantiles` to the steps. `scenario` replaces the values that
    the last step reads. Raises `Conflict` for a target that cannot be forecast at any horizon.
    """
    returns, cadence = np.array(panel.returns, np.float64), CADENCES[panel.frequency]
    window = settings.window or cadence.window
    check_returns(panel)
    start = flat_start(returns)
    if settings.preset == "paper":
        needed = [
            max(window + 1, start + 2, rows_for_quantile(CRPS_PROBABILITIES[0], horizon))
            for horizon in horizons
        ]
    else:
        needed = [start + cadence.rows_needed(horizon) for horizon in horizons]
    needs = Needs(len(returns), [int(horizon) for horizon in horizons], needed)
    asked = [*central_probabilities(coverage), *quantiles]
    needs.require(min(horizons), asked)

    columns = Columns.of(panel.delayed(settings.delay or 0), window, scenario)
    refresh_every = settings.refresh_every or cadence.refresh_every
    report = progress or (lambda _: None)
    course = Course(
        returns=returns,
        start=start,
        realized={horizon: outcomes(returns, horizon) for horizon in sorted({1, *needs.met})},
        naive=naive_returns(returns, cadence.rows_per_year, settings.naive),
        columns=columns,
        trees=Trees.grow(
            columns, window, refresh_every, settings.side, lambda done: report(done / 3)
        ),
        settings=settings,
        cadence=cadence,
        window=window,
        first_origins={horizon: needed[needs.horizons.index(horizon)] - 1 for horizon in needs.met},
        coverage=coverage,
        probabilities=np.union1d(CRPS_PROBABILITIES, asked),
        progress=lambda done: report((1 + 2 * done) / 3),
    )
    run = run_paper(course) if settings.preset == "paper" else run_calibrated(course)

    path = run.paths[-1]
    tree = course.trees.last(columns, path)
    forecast = Forecast(
        origin=panel.dates[-1].item(),
        preset=settings.preset,
        tree=tree,
        values=columns.latest[path[path >= 0]].tolist(),
        naive=float(course.naive[-1]),
        warnings=warnings_of(settings.preset, returns[-window:], tree, needs),
        needs=needs,
        outlook=run.outlook,
    )
    shown = quantiles if detail else None
    return Walk(forecast, {horizon: _steps(course, run, horizon, shown) for horizon in needs.met})


def _steps(course: Course, run: Run, horizon: int, quantiles: Sequence[float] | None) -> Steps:
    """Without `quantiles`, there is no detail."""
    first, prediction = course.first_origins[horizon], run.predictions[horizon]
    realized = course.realized[horizon][first:]

    def at(probabilities: Sequence[float] | Floats) -> Floats:
        places = np.searchsorted(course.probabilities, probabilities)
        return prediction.quantiles.take(places, axis=1)

    lower, upper = at(central_probabilities(course.coverage)).T
    levels = slice(0 if quantiles is None else None)
    return Steps(
        rows=np.arange(first, len(course.returns)),
        realized=realized,
        naive=horizon * course.naive[first:],
        estimate=prediction.estimate,
        lower=lower,
        upper=upper,
        crps=crps(at(CRPS_PROBABILITIES), realized),
        rank=np.where(np.isnan(realized), np.nan, prediction.rank),
        attachment=np.append(course.columns.in_panel, -1)[run.paths[first:, 0]],
        level_estimate=prediction.level_estimate[:, levels],
        level_lower=prediction.level_lower[:, levels],
        level_upper=prediction.level_upper[:, levels],
        quantiles=at(quantiles or ()),
    )


def warm_up() -> None:
    """Compile every kernel, or load it from the cache, so that no request has to."""
    values = np.random.default_rng(0).normal(0, 0.01, (100, 3))
    dates = np.datetime64("2000-01-01") + np.arange(len(values))
    panel = Panel(dates, values[:, 0], ("a", "b"), values[:, 1:], np.zeros((100, 2), np.bool_))
    walk(panel, WalkSettings("calibrated", window=20), [2])
    walk(panel, WalkSettings("paper", window=20), [2])
