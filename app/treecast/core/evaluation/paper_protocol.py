"""The monthly ICs of Feiler and Ajdler's paper, and the same forecasts scored fairly.

The paper sums a month's one-row estimates. All but the first are made inside that month, from
some of the very returns that they are scored against. So the sum finds a correlation even in
shuffled returns, and only the first estimate is a forecast of the month.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from treecast.core.evaluation.bootstrap import correlation
from treecast.core.evaluation.progress import Report
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk
from treecast.core.signals.panel import Panel


@dataclass(frozen=True)
class MonthlyIcs:
    """Each list has an entry per level."""

    months: int
    summed: list[float | None]
    start_of_month: list[float | None]


@dataclass(frozen=True)
class ProtocolLevel:
    level: int
    ic: float | None
    shuffled_ic: float | None
    start_of_month_ic: float | None


@dataclass(frozen=True)
class PaperProtocol:
    months: int
    shuffles: int
    levels: list[ProtocolLevel]


def monthly_ics(
    panel: Panel, settings: WalkSettings, period: range, progress: Report
) -> MonthlyIcs:
    """Of the `paper` preset, whichever the settings name, over the returns of `period`."""
    paper = replace(settings, preset="paper")
    steps = walk(panel, paper, [1], detail=True, progress=progress).steps[1]
    forecast_rows = steps.rows + 1
    within = (forecast_rows >= period.start) & (forecast_rows < period.stop)
    within &= np.isfinite(steps.realized)
    months = panel.dates[forecast_rows[within]].astype("datetime64[M]")
    _, starts = np.unique(months, return_index=True)
    realized = np.add.reduceat(steps.realized[within], starts)
    levels = steps.level_estimate[within].T
    return MonthlyIcs(
        months=len(starts),
        summed=[correlation(np.add.reduceat(level, starts), realized) for level in levels],
        start_of_month=[correlation(level[starts], realized) for level in levels],
    )


def side_by_side(real: MonthlyIcs, shuffled: Sequence[MonthlyIcs]) -> PaperProtocol:
    """The paper's figure is withheld where there is no shuffled one to stand beside it."""
    levels = []
    for level, (summed, fair) in enumerate(zip(real.summed, real.start_of_month, strict=True)):
        if ics := [ic for run in shuffled if (ic := run.summed[level]) is not None]:
            levels.append(ProtocolLevel(level, summed, float(np.mean(ics)), fair))
        else:
            levels.append(ProtocolLevel(level, None, None, fair))
    return PaperProtocol(real.months, len(shuffled), levels)
