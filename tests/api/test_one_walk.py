"""A live forecast, a replay and a backtest's row are one number, and the future is in none."""

from dataclasses import replace
from uuid import uuid4

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.worlds import backtest_rows, run_backtest, upload, upload_panel
from treecast.core.simulation import PLANTED_WORLDS, planted_world
from treecast.core.simulation.world import daily_panel

ROWS, SIGNALS, HORIZONS, QUANTILES = 500, 6, [1, 4], [0.05, 0.3, 0.975]

SETTINGS = st.fixed_dictionaries(
    {
        "window": st.integers(30, 120),
        "max_levels": st.integers(1, 4),
        "refresh_every": st.integers(1, 7),
        "side": st.sampled_from(["upside", "downside"]),
        "delay": st.integers(0, 2),
    }
)


def as_row(forecast, levels):
    row = {name: forecast[name] for name in ("origin", "horizon", "estimate", "attachment")}
    row |= {end: forecast["interval"][end] for end in ("lower", "upper")}
    row |= {f"q_{level}": value for level, value in forecast["quantiles"].items()}
    for level in range(levels):
        served = forecast["levels"][min(level, len(forecast["levels"]) - 1)]
        row |= {f"level_{level}_{part}": served[part] for part in ("estimate", "lower", "upper")}
    return row | {"naive": forecast["alpha"]["naive"]}


def forecasts(api, model, **query):
    query |= {"model": model, "quantiles": ",".join(map(str, QUANTILES))}
    return [
        api.get("/forecast", params=query | {"horizon": horizon}).raise_for_status().json()
        for horizon in HORIZONS
    ]


@pytest.mark.parametrize("preset", ["calibrated", "paper"])
@settings(max_examples=4, phases=[Phase.generate])
@given(
    world=st.sampled_from(list(PLANTED_WORLDS)),
    seed=st.integers(0, 999),
    known=st.integers(200, ROWS - 20),
    chosen=SETTINGS,
)
def test_the_three_agree_whatever_comes_later(sqlite_api, preset, world, seed, known, chosen):
    api, model = sqlite_api, f"walk_{uuid4().hex}"
    planted = planted_world(world, seed, ROWS).panel
    whole = daily_panel(planted.returns, planted.values[:, -SIGNALS:], planted.names[-SIGNALS:])
    past = replace(
        whole, dates=whole.dates[:known], returns=whole.returns[:known], values=whole.values[:known]
    )
    origin = str(past.dates[-1])
    definition = upload_panel(api, past, model)
    trend = {"name": "trend", "series": model, "steps": [{"op": "mean", "periods": 10}]}
    definition["signals"].append(trend)
    definition |= {"preset": preset, "horizons": HORIZONS, "settings": chosen}
    api.put(f"/models/{model}", json=definition).raise_for_status()
    options = {"quantiles": QUANTILES, "baselines": [], "to": origin}
    live = forecasts(api, model, wait=60)
    before = backtest_rows(api, run_backtest(api, model, **options)).drop(columns="realized")

    # A future on another scale would show in any mean, bin or fit that had seen it.
    noise = np.random.default_rng(seed).standard_normal((ROWS - known, SIGNALS + 1))
    future = replace(
        whole, dates=whole.dates[known:], returns=0.05 * noise[:, 0], values=9 + 50 * noise[:, 1:]
    )
    upload_panel(api, future, model)
    # So would a revision of the past that came out later.
    revised = {definition["signals"][0]["series"]: past.values[-30:, 0] + np.arange(30)}
    upload(api, past.dates[-30:], revised, available_at=str(future.dates[0]))

    after = backtest_rows(api, run_backtest(api, model, **options)).drop(columns="realized")
    assert after.equals(before)
    rows = after[after.origin == origin].to_dict("records")
    for served, replayed, row in zip(live, forecasts(api, model, as_of=origin), rows, strict=True):
        levels = chosen["max_levels"]
        assert as_row(replayed, levels) == as_row(served, levels)
        assert replayed["skill"] == served["skill"]
        assert row == pytest.approx(as_row(served, levels), abs=1e-12)
    api.delete(f"/models/{model}")
