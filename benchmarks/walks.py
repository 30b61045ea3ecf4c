"""One daily walk, beside a plain implementation and beside the usual peers, on one thread."""

from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.peers import garch_variances, lightgbm_forecasts
from benchmarks.ratios import Ratio, best_seconds
from tests.reference.paper import plain_paper_walk
from tests.support.panels import random_panel
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk, warm_up
from treecast.core.signals.panel import Panel
from treecast.core.simulation.noise import clustered

ROWS, SIGNALS = 9000, 23
PAPER = WalkSettings("paper", window=250, refresh_every=5)
CALIBRATED = WalkSettings("calibrated")


def measure() -> list[Ratio]:
    warm_up()
    panel = _panel(ROWS, SIGNALS)
    paper = best_seconds(partial(walk, panel, PAPER, [1], detail=True), 5)
    plain = best_seconds(partial(plain_paper_walk, panel, PAPER), 2)
    calibrated = best_seconds(partial(walk, panel, CALIBRATED, [1], detail=True), 5)
    lightgbm = best_seconds(partial(lightgbm_forecasts, panel), 2)
    garch = best_seconds(partial(garch_variances, panel), 1)
    return [
        Ratio(
            f"`paper` walk, {ROWS:,} rows by {SIGNALS} signals",
            "The plain reference",
            plain / paper,
            must=10,
            aim=50,
            figures=f"{paper:.3f} s; {plain:.2f} s",
        ),
        Ratio(
            "`calibrated` walk, the same",
            "The faster of LightGBM and `arch`, refitted every 21 rows",
            min(lightgbm, garch) / calibrated,
            must=2,
            aim=5,
            figures=f"{calibrated:.3f} s; LightGBM {lightgbm:.2f} s, `arch` {garch:.2f} s",
        ),
        *_growth(),
    ]


def _growth() -> list[Ratio]:
    """Ten times the rows is ten times the work; ten times the signals, 100 times the pairs."""

    def seconds(rows: int, signals: int) -> float:
        return best_seconds(partial(walk, _panel(rows, signals), CALIBRATED, [1, 5, 21]), 2)

    usual = seconds(12_000, SIGNALS)
    return [
        Ratio(
            f"`calibrated` walk at three horizons, {rows:,} rows by {signals} signals",
            f"Itself, 12,000 by {SIGNALS}",
            (taken := seconds(rows, signals)) / usual,
            must=most,
            lower_is_better=True,
            figures=f"{taken:.2f} s; {usual:.3f} s",
        )
        for rows, signals, most in ((120_000, SIGNALS, 15), (12_000, 10 * SIGNALS, 100))
    ]


def _panel(rows: int, signals: int) -> Panel:
    panel = random_panel(0, rows, signals, slope=0.1)
    shocks = panel.returns / np.std(panel.returns)
    return replace(panel, returns=0.01 * clustered(shocks))
