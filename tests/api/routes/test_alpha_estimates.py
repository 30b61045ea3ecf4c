import numpy as np
import pandas as pd
import pytest
from pytest import approx  # noqa: PT013

from tests.support.answers import codes, refused
from tests.support.market import Market


def store(api, unique, returns, start="1970-01-01", frequency="D", **signals):
    days = pd.date_range(start, periods=len(returns), freq=frequency, name="date")
    for kind, columns in (("return", {"r": returns}), ("indicator", signals)):
        table = pd.DataFrame(columns, days).rename(columns=unique)
        api.post("/observations", params={"kind": kind}, content=table.to_csv()).raise_for_status()


def estimate(api, target, signals, **fields):
    answer = api.post("/alphas/estimate", json={"target": target, "signals": signals, **fields})
    assert answer.status_code == 200, answer.text
    return answer.json()


def each(answer, field):
    return [source[field] for source in answer["sources"]]


def test_the_binary_model_gives_the_chapters_weights(sqlite_api, unique):
    rows, random = 19_000, np.random.default_rng(0)
    theta, eta = random.choice([-1, 1], (81, rows)), random.choice([-1, 1], (30, rows))
    returns = np.roll(1.5 + theta.sum(0), 1)
    first, second = 2 + theta[:3].sum(0) + eta[:13].sum(0), 0.5 + theta[2:6].sum(0) + eta[9:].sum(0)
    store(sqlite_api, unique, returns / 100, g=first / 100, h=second / 100)

    found = estimate(sqlite_api, unique("r"), [unique("g"), unique("h")])
    # The weights' standard errors are 0.017 and 0.013.
    assert each(found, "weight") == approx([0.1467, 0.1307], abs=0.035)
    assert found["combined_ic"] == approx(0.1090, abs=0.015)
    [asset] = found["assets"]
    assert asset["volatility"] == approx(0.09, abs=0.001)
    surprises = [(values[-1] - values[:-1].mean()) / 100 for values in (first, second)]
    assert asset["alpha"] == approx(np.dot(each(found, "weight"), surprises))
    for source, truth in zip(found["sources"], (3 / 36, 4 / 45), strict=True):
        lower, upper = source["ic_interval"]
        assert lower < truth < upper
        assert lower < source["ic"] < source["sample_ic"] < upper

    body = {
        "assets": [{"id": "r", "volatility": asset["volatility"], "naive": asset["naive"]}],
        "sources": [
            {"name": source["name"], "ic": source["ic"], "scores": {"r": source["score"]}}
            for source in found["sources"]
        ],
        "correlation": found["correlation"],
    }
    [again] = sqlite_api.post("/alphas", json=body).json()["assets"]
    for field in ("alpha", "expected_return", "posterior_volatility", "combined_ic"):
        assert asset[field] == approx(again[field])


def test_random_data_gives_an_alpha_near_zero(api, unique):
    market = Market(api, unique, rows=2000).store()
    found = estimate(api, market.target, market.signals, horizon=21, lags=2)
    assert len(found["sources"]) == 9
    assert abs(found["assets"][0]["alpha"]) < 0.05 * found["assets"][0]["volatility"]
    assert (found["origin"], found["observations"]) == (market.day(-1), 2000 - 21 - 2)


def test_an_old_forecast_is_a_source_of_its_own(sqlite_api, unique):
    g, noise = np.random.default_rng(1).normal(size=(2, 12_000))
    store(sqlite_api, unique, (0.15 * np.roll(g, 1) + 0.1 * np.roll(g, 2) + noise) / 100, g=g)
    found = estimate(sqlite_api, unique("r"), [unique("g")], lags=2)
    assert each(found, "name") == [unique("g"), unique("g:lag1"), unique("g:lag2")]
    assert each(found, "ic") == approx([0.15, 0.1, 0], abs=0.03)
    assert each(found, "score") == approx(g[:-4:-1], abs=0.1)


def test_a_monthly_signals_older_value_is_last_months(sqlite_api, unique):
    market = Market(sqlite_api, unique, rows=1500, end="2020-12-31").store()
    months = pd.period_range("2016-01", "2020-10", freq="M", name="date")
    alternating = pd.DataFrame({unique("m"): (-1) ** np.arange(len(months))}, months)
    sqlite_api.post("/observations", content=alternating.to_csv()).raise_for_status()
    found = estimate(sqlite_api, market.target, [unique("m")], lags=1)
    assert found["correlation"][0][1] == approx(-1)


def test_nothing_after_as_of_changes_the_estimate(sqlite_api, unique):
    market = Market(sqlite_api, unique, held_back=50).store()
    steps = [{"op": "change", "periods": 2}]
    signals = [market.signals[0], {"name": "b", "series": market.signals[1], "steps": steps}]
    request = {"as_of": market.day(369), "horizon": 5}
    then = estimate(sqlite_api, market.target, signals, **request)
    market.post_next_day()
    market.post(market.signals[0], 100, 1e6).raise_for_status()
    assert estimate(sqlite_api, market.target, signals, **request) == then
    assert then["warnings"] == []


def test_a_last_value_in_another_unit_is_refused_and_not_priced(sqlite_api, unique):
    market = Market(sqlite_api, unique, held_back=1)
    market.frame.loc[market.day(-1), market.signals[1]] = 1e308
    market.store().post_next_day()
    body = {"target": market.target, "signals": market.signals}
    refused(sqlite_api.post("/alphas/estimate", json=body), 409, market.signals[1], "1e+308")


def test_a_useless_signal_is_left_out_and_named(sqlite_api, unique):
    returns, good = np.random.default_rng(2).normal(0, 0.01, (2, 200))
    rows = np.arange(200)
    useless = {
        "flat": np.full(200, 0.1),
        "ended": np.where(rows < 150, rows, np.nan),
        "young": np.where(rows > 180, rows, np.nan),
    }
    store(sqlite_api, unique, returns, good=good, **useless)
    names = [unique(name) for name in useless]
    found = estimate(sqlite_api, unique("r"), [*names, unique("good")])
    assert (each(found, "name"), found["observations"]) == ([unique("good")], 199)
    assert codes(found) == ["signal_excluded"] * 3 + ["target_late"]

    [asset] = estimate(sqlite_api, unique("r"), names, naive=0.0252)["assets"]
    assert (asset["alpha"], asset["expected_return"]) == (0, approx(0.0001))


@pytest.mark.parametrize(
    ("change", "status", "named"),
    [
        ({"horizon": 21}, 409, "651 rows of the target, which has 100"),
        ({"as_of": "1990-01-01"}, 409, "which has 0"),
        ({"signals": ["nothing_stored"]}, 422, "nothing_stored"),
        ({"signals": ["twice", "twice"]}, 422, "listed 2 times"),
        ({"signals": []}, 422, "signals"),
        ({"lags": -1}, 422, "lags"),
    ],
)
def test_an_impossible_estimate_is_refused(sqlite_api, unique, change, status, named):
    market = Market(sqlite_api, unique, rows=100).store()
    body = {"target": market.target, "signals": market.signals, **change}
    refused(sqlite_api.post("/alphas/estimate", json=body), status, named)
