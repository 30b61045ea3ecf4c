from datetime import UTC, datetime

import numpy as np
import pytest

from treecast.contract.models import ModelDefinition
from treecast.core.signals.history import History
from treecast.core.simulation import noise_world
from treecast.services.backtests.running import rebuilder

PANEL = noise_world(1, 600).panel
DEFINITION = ModelDefinition.model_validate(
    {
        "target": "index",
        "signals": [
            "other",
            "index",
            {"name": "trend", "series": "index", "steps": [{"op": "mean", "periods": 5}]},
            {"name": "echo", "model": "arima", "order": [1, 0, 0]},
        ],
    }
)


def history(series, kind, values, unit="decimal"):
    known = PANEL.dates + np.timedelta64(20 * 3600 * 10**6, "us")
    return History(series, kind, "daily", unit, 0, PANEL.dates, known, values)


def rebuilt(kind, unit, values, returns):
    histories = {
        "index": history("index", kind, values, unit),
        "other": history("other", "indicator", PANEL.values[:, 0]),
    }
    return rebuilder(histories, DEFINITION, datetime(2025, 1, 1, tzinfo=UTC))(returns)


@pytest.mark.parametrize(
    ("kind", "unit", "stored"),
    [
        ("return", "decimal", lambda returns: returns),
        ("return", "percent", lambda returns: 100 * returns),
        ("price", "decimal", lambda returns: 50 * np.cumprod(1 + returns)),
    ],
)
def test_a_shuffled_panel_keeps_nothing_of_the_targets_real_order(kind, unit, stored):
    rows = slice(kind == "price", None)
    real = PANEL.returns
    other_order = np.r_[real[0], real[:0:-1]]
    shuffled = np.random.default_rng(0).permutation(real[rows])
    panel = rebuilt(kind, unit, stored(real), shuffled)
    signal = dict(zip(panel.names, panel.values.T, strict=True))

    np.testing.assert_array_equal(panel.returns, shuffled)
    np.testing.assert_array_equal(signal["other"], PANEL.values[rows, 0])
    np.testing.assert_allclose(signal["index"], shuffled, atol=1e-14)
    assert np.isfinite(signal["echo"][-1])
    np.testing.assert_array_equal(
        panel.values, rebuilt(kind, unit, stored(other_order), shuffled).values
    )
