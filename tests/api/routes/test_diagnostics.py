from dataclasses import replace

import numpy as np
import pytest

from tests.support.answers import refused
from tests.support.panels import tent_map
from tests.support.worlds import backtest_rows, run_backtest, upload_panel
from treecast.core.simulation import noise_world
from treecast.core.simulation.world import daily_panel

WORLD = noise_world(2, 2000).panel
PANEL = daily_panel(WORLD.returns, WORLD.values[:, :3], WORLD.names[:3])


def saved(api, panel, model, **fields):
    api.put(f"/models/{model}", json=upload_panel(api, panel, model) | fields).raise_for_status()
    return model


def diagnostics(api, model, **query):
    return api.get(f"/models/{model}/diagnostics", params=query)


@pytest.fixture(scope="module")
def model(sqlite_server):
    return saved(sqlite_server.api, PANEL, "diagnostics_shared")


def test_clustered_noise_is_calibrated_and_shows_no_chaos(sqlite_api, model):
    found = diagnostics(sqlite_api, model).json()
    assert found["horizon"] == 1
    assert [bin["share"] for bin in found["calibration"]] == pytest.approx([0.1] * 10, abs=0.025)
    assert sum(bin["count"] for bin in found["calibration"]) == found["residuals"]["count"]
    assert found["residuals"]["nonlinearity"]["detected"] is False


def test_attachments_and_residuals_are_those_of_the_backtests_rows(sqlite_api, model):
    found = diagnostics(sqlite_api, model, horizon=5).json()
    rows = backtest_rows(sqlite_api, run_backtest(sqlite_api, model, horizons=[5], baselines=[]))
    runs = found["attachments"]
    spelt_out = [run["signal"] or "" for run in runs for _ in range(run["rows"])]
    assert spelt_out == rows.attachment.fillna("").tolist()
    changed = rows.attachment.fillna("") != rows.attachment.fillna("").shift()
    assert [run["from"] for run in runs] == rows.origin[changed].tolist()
    assert runs[-1]["to"] == found["origin"]
    residuals = (rows.realized - rows.estimate).dropna().to_numpy()[::5]
    np.testing.assert_array_equal(found["residuals"]["pairs"], np.c_[residuals[:-1], residuals[1:]])


@pytest.mark.parametrize("preset", ["calibrated", "paper"])
def test_a_noisy_tent_map_is_detected(sqlite_api, unique, preset):
    random = np.random.default_rng(0)
    orbit = tent_map(random, len(PANEL.dates))
    returns = 0.03 * (orbit - 0.5) + 0.005 * random.standard_normal(len(orbit))
    model = saved(sqlite_api, replace(PANEL, returns=returns), unique("tent"), preset=preset)
    assert diagnostics(sqlite_api, model).json()["residuals"]["nonlinearity"]["detected"] is True


def test_the_first_forecast_has_empty_diagnostics_and_the_day_before_none(sqlite_api, model):
    first = np.datetime64(diagnostics(sqlite_api, model).json()["attachments"][0]["from"])
    found = diagnostics(sqlite_api, model, as_of=str(first), bins=2).json()
    assert [(bin["count"], bin["share"]) for bin in found["calibration"]] == [(0, None)] * 2
    assert found["residuals"]["pairs"] == []
    assert found["residuals"]["nonlinearity"]["p_value"] is None
    assert diagnostics(sqlite_api, model, as_of=str(first - 1)).status_code == 409


def test_an_unknown_model_or_horizon_is_refused(sqlite_api, model):
    assert diagnostics(sqlite_api, "absent").status_code == 404
    refused(diagnostics(sqlite_api, model, horizon=2), 422, "[1, 5, 21]")
