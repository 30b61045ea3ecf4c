"""Look-ups in a published forecast, and refusals."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.support.panels import first_rows, random_panel
from treecast.core.forecasting.forecast import Forecast
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk
from treecast.errors import Conflict, InvalidInput

PANEL = random_panel(0, 700)
PRESETS = ["calibrated", "paper"]


@pytest.fixture(scope="module", params=PRESETS)
def forecast(request):
    return walk(PANEL, WalkSettings(request.param), [5, 21]).forecast


def test_bytes_give_the_same_forecast_back(forecast):
    loaded = Forecast.from_bytes(forecast.to_bytes())
    assert (loaded.origin, loaded.tree) == (PANEL.dates[-1].item(), forecast.tree)
    assert loaded.warnings == forecast.warnings
    assert loaded.summary(9, 0.8, [0.3]) == forecast.summary(9, 0.8, [0.3])
    with pytest.raises(ValueError, match="format 0"):
        Forecast.from_bytes(b"\0" + forecast.to_bytes()[1:])


def test_a_look_up_loads_no_compiler(forecast):
    script = (
        "import sys; from treecast.core.forecasting.forecast import Forecast;"
        "Forecast.from_bytes(sys.stdin.buffer.read()).summary(7);"
        "sys.exit(bool({'numba', 'scipy'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", script], input=forecast.to_bytes(), check=True)


@pytest.mark.parametrize("horizon", [1, 3, 21])
def test_a_summary_is_consistent(forecast, horizon):
    summary = forecast.summary(horizon)
    alpha, levels = summary.alpha, summary.levels
    assert alpha.value == pytest.approx(summary.estimate - alpha.naive)
    assert alpha.value == alpha.volatility * alpha.ic * alpha.score
    assert 0 < alpha.ic <= 1
    assert 2.5 < (summary.interval.upper - summary.interval.lower) / alpha.volatility < 4
    assert [level.signal for level in levels] == forecast.tree.path
    assert levels[0].signal == summary.attachment
    assert levels[0].value == PANEL.values[-1, PANEL.names.index(summary.attachment)]
    assert summary.union.lower == min(level.lower for level in levels)
    assert summary.agreement.upper == min(level.upper for level in levels)


def test_the_chance_of_a_rise_is_where_the_quantiles_cross_zero(forecast):
    down = 1 - forecast.summary(1).probability_up
    below, above = forecast.summary(1, quantiles=[down - 1e-4, down + 1e-4]).quantiles.values()
    assert below <= 0 < above


def test_quantiles_keep_their_keys_and_never_cross(forecast):
    asked = [0.975, 0.025, *np.random.default_rng(0).uniform(0.01, 0.99, 50).tolist()]
    for horizon in (1, 8):
        quantiles = forecast.summary(horizon, quantiles=asked).quantiles
        assert list(quantiles) == sorted(asked)
        assert (np.diff(list(quantiles.values())) >= 0).all()


def test_the_fan_widens(forecast):
    intervals = [forecast.summary(horizon).interval for horizon in range(1, 22)]
    assert (np.diff([interval.upper - interval.lower for interval in intervals]) > 0).all()
    with pytest.raises(Conflict, match="1 to 21 rows"):
        forecast.summary(22)


@pytest.mark.parametrize("asked", [{"coverage": 0.999}, {"quantiles": [0.0005]}])
def test_a_quantile_too_extreme_for_the_history_is_refused(forecast, asked):
    with pytest.raises(Conflict, match="needs 2005 rows of the target, which has 700"):
        forecast.summary(5, **asked)


@pytest.mark.parametrize("preset", PRESETS)
def test_nothing_falls_below_a_total_loss(preset):
    wild = replace(PANEL, returns=np.expm1(40 * PANEL.returns - 0.1))
    made = walk(wild, WalkSettings(preset), [21], coverage=0.98, detail=True)
    assert made.steps[21].lower.min() == made.steps[21].level_lower.min() == -1
    assert made.forecast.summary(21, 0.98).union.lower >= -1


@pytest.mark.parametrize(
    ("preset", "frequency", "horizon", "needed"),
    [
        ("calibrated", "daily", 1, 60),
        ("calibrated", "daily", 21, 250),
        ("calibrated", "monthly", 1, 24),
        ("paper", "daily", 21, 251),
        ("paper", "weekly", 1, 105),
        ("paper", "quarterly", 1, 41),
    ],
)
def test_too_little_history_is_refused_with_the_rows_needed(preset, frequency, horizon, needed):
    def walked(rows):
        panel = replace(first_rows(PANEL, rows), frequency=frequency)
        return walk(panel, WalkSettings(preset), [horizon])

    assert walked(needed).steps[horizon].rows.tolist() == [needed - 1]
    for rows in (0, 1, needed - 1):
        with pytest.raises(Conflict, match=f"needs {needed} rows of the target, which has {rows}"):
            walked(rows)


def test_short_horizons_are_served_while_long_ones_wait():
    made = walk(first_rows(PANEL, 100), WalkSettings(), [1, 5, 21])
    assert made.forecast.horizons == list(made.steps) == [1, 5]
    assert "horizon 21 needs 250 rows" in dict(made.forecast.warnings)["short_history"]
    with pytest.raises(Conflict, match="needs 250 rows of the target, which has 100"):
        made.forecast.summary(21)


@pytest.mark.parametrize("prices", [np.full(701, 5.0), 1.001 ** np.arange(701)])
def test_a_constant_target_is_refused(prices):
    with pytest.raises(Conflict, match="constant"):
        walk(replace(PANEL, returns=prices[1:] / prices[:-1] - 1), WalkSettings(), [1])


@pytest.mark.parametrize("impossible", [-1, -1.5, 1e308, np.inf, np.nan])
def test_an_impossible_return_is_refused_by_its_date(impossible):
    returns = PANEL.returns.copy()
    returns[17] = impossible
    with pytest.raises(Conflict, match=str(PANEL.dates[17])):
        walk(replace(PANEL, returns=returns), WalkSettings(), [1])


def test_a_scenario_of_an_unknown_signal_is_refused():
    with pytest.raises(InvalidInput, match="no signal 'vix'"):
        walk(PANEL, WalkSettings(), [1], scenario={"vix": 30})
