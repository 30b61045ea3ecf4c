"""Backtests whose figures are wanted, and not their rows."""

from typing import Any

import httpx
import numpy as np

from tests.support.worlds import run_backtest

Figures = dict[str, Any]

SOUND_COVERAGE = (0.88, 0.92)


def figures(api: httpx.Client, model: Figures, **options: object) -> Figures:
    backtest: Figures = run_backtest(api, model, quantiles=[], **options)
    api.delete(f"/backtests/{backtest['id']}").raise_for_status()
    return backtest


def mean_coverages(results: list[Figures]) -> list[float]:
    """Of the forecast, then of each level."""
    each = [[part["coverage"] for part in (result, *result["levels"])] for result in results]
    return list(np.mean(each, axis=0))


def cover_soundly(results: list[Figures]) -> bool:
    least, most = SOUND_COVERAGE
    return all(least <= coverage <= most for coverage in mean_coverages(results))
