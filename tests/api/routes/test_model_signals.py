import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.technique_findings import plain_signal
from tests.support.answers import refused
from treecast.core.simulation.relations import INPUTS, relation_world
from treecast.services.panels.techniques import TECHNIQUES, add_model_signals


@pytest.fixture
def stored(sqlite_api, unique):
    """A panel of which all but the last return is stored, and a model of it."""
    panel = relation_world("varma", 1, 700, ic=0.5).panel
    inputs = pd.DataFrame(panel.values, panel.dates, [unique(name) for name in INPUTS])
    inputs[unique("flat")] = 1.0
    target = pd.DataFrame({unique("target"): panel.returns}, panel.dates)[:-1]
    for table, kind in ((inputs, "indicator"), (target, "return")):
        content = table.to_csv(index_label="date")
        sqlite_api.post("/observations", params={"kind": kind}, content=content).raise_for_status()
    signals = [{"name": name, "series": unique(name)} for name in (*INPUTS, "flat")]
    return panel, {"target": unique("target"), "horizons": [1], "signals": signals}


def test_each_technique_takes_its_place_in_the_tree(sqlite_api, stored, unique):
    panel, model = stored
    signals = [plain_signal(technique, INPUTS) for technique in TECHNIQUES]
    model["signals"] += [
        signal.model_dump(include={"name", "model", "inputs"}) for signal in signals
    ]
    path, waiting = f"/models/{unique('model')}", {"model": unique("model"), "wait": 60}
    assert sqlite_api.put(path, json=model).status_code == 201
    sqlite_api.get("/forecast", params=waiting).raise_for_status()
    last = {"series": model["target"], "date": str(panel.dates[-1]), "value": panel.returns[-1]}
    sqlite_api.post("/observations", json={"observations": [last]}).raise_for_status()
    assert sqlite_api.get("/forecast", params=waiting).json()["origin"] == last["date"]

    nodes = sqlite_api.get(f"{path}/tree").json()["nodes"]
    assert {node["signal"] for node in nodes} == {*INPUTS, *TECHNIQUES}
    served = pd.DataFrame(sqlite_api.get(f"{path}/signals").json()["rows"])[list(TECHNIQUES)]
    expected = add_model_signals(None, panel, signals)[0].values[:, len(INPUTS) :]
    assert np.isfinite(expected[-1]).all()
    assert_allclose(served.to_numpy(float), expected, atol=1e-6)


def test_a_failed_fit_is_a_warning_on_a_forecast_made_without_it(sqlite_api, stored, unique):
    _, model = stored
    forecasts = []
    for name, extra in (("plain", []), ("failing", [{"model": "neural", "inputs": ["flat"]}])):
        signals = model["signals"] + [{"name": "net", **signal} for signal in extra]
        sqlite_api.put(f"/models/{unique(name)}", json=model | {"signals": signals})
        forecasts.append(sqlite_api.get(f"/forecast?model={unique(name)}&wait=60").json())
    plain, failing = forecasts
    assert failing["estimate"] == pytest.approx(plain["estimate"])
    warnings = {warning["code"]: warning["message"] for warning in failing["warnings"]}
    assert "'net' is left out" in warnings["fit_failed"]


def test_an_impossible_option_is_refused_by_name(sqlite_api, stored, unique):
    _, model = stored
    for options, cause in [
        ({"model": "arima", "order": [0, 1, 0]}, "order"),
        ({"model": "arima", "order": [1, 3, 1]}, "order"),
        ({"model": "arima", "order": [1000, 0, 0]}, "order"),
        ({"model": "garch", "order": [0, 1]}, "order"),
        ({"model": "garch", "inputs": ["a"]}, "inputs"),
        ({"model": "varma", "inputs": ["a", "a"]}, "inputs"),
        ({"model": "kalman", "inputs": ["nowhere"]}, "nowhere"),
        ({"model": "neural", "hidden": 10**6}, "hidden"),
        ({"model": "oracle"}, "oracle"),
    ]:
        signals = [*model["signals"], {"name": "bad", **options}]
        answer = sqlite_api.put(f"/models/{unique('model')}", json=model | {"signals": signals})
        refused(answer, 422, cause)
