import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tests.support.answers import codes, numbers, refused
from tests.support.market import Market

STUDY = Path(__file__).parents[3] / "docs" / "study-model.json"
DAYS = pd.bdate_range("2020-01-01", "2020-12-31")


class Desk:
    """Series and one model, under names that no other test has."""

    def __init__(self, api, name):
        self.api, self.name, self.model = api, name, name("model")

    def upload(self, series, dates, values, **options):
        body = pd.DataFrame({"date": dates, self.name(series): values}).to_csv(index=False)
        return self.api.post("/observations", params=options, content=body)

    def store(self, series, dates, values, **options):
        answer = self.upload(series, dates, values, **options)
        assert answer.status_code == 200, answer.text

    def store_target(self, days=DAYS):
        self.store(
            "target", days, np.random.default_rng(0).normal(0, 0.01, len(days)), kind="return"
        )

    def define(self, target="target", settings=None, **signals):
        """Each signal is a series' name, followed by its steps."""
        listed = [
            {"name": name, "series": self.name(series), "steps": steps}
            for name, (series, *steps) in signals.items()
        ]
        body = {"target": self.name(target), "signals": listed, "horizons": [1]}
        body["settings"] = {"window": 30, **(settings or {})}
        self.api.put(f"/models/{self.model}", json=body).raise_for_status()

    def get(self, **query):
        return self.api.get(f"/models/{self.model}/signals", params=query)

    def panel(self, **query):
        rows = self.get(**query).raise_for_status().json()["rows"]
        return pd.DataFrame(rows).set_index("date").astype(float)

    def replay(self, as_of):
        return self.api.get("/forecast", params={"model": self.model, "as_of": as_of})

    def forecast(self, as_of):
        return self.replay(as_of).raise_for_status().json()


@pytest.fixture
def desk(sqlite_api, unique):
    return Desk(sqlite_api, unique)


def test_pages_the_csv_and_a_range_are_the_same_panel(api, unique):
    market = Market(api, unique, rows=30).store()
    market.define(signals=market.signals[::-1]).raise_for_status()
    desk = Desk(api, unique)
    whole = desk.get().json()
    assert whole["next"] is None
    assert list(whole["rows"][0]) == ["date", *market.signals[::-1]]
    np.testing.assert_array_equal(desk.panel(), market.frame[market.signals[::-1]])

    first = desk.get(limit=20).json()
    second = desk.get(limit=20, cursor=first["next"]).json()
    assert (first["rows"] + second["rows"], second["next"]) == (whole["rows"], None)
    table = io.StringIO(desk.get(format="csv", limit=1).text)
    assert (
        pd.read_csv(table, converters=dict.fromkeys(market.signals, float)).to_dict("records")
        == whole["rows"]
    )
    assert (
        desk.get(**{"from": market.day(3), "to": market.day(5)}).json()["rows"]
        == whole["rows"][3:6]
    )
    assert desk.get(as_of=market.day(9)).json()["rows"] == whole["rows"][:10]
    assert desk.get(as_of="0001-01-01").json()["rows"] == []

    refused(desk.get(**{"from": market.day(5), "to": market.day(3)}), 422, "`from` is after")
    refused(desk.get(cursor="x"), 422, "cursor")
    refused(api.get("/models/nobody/signals"), 404, "nobody")


def test_a_levels_value_is_its_cell_also_with_a_delay(desk):
    desk.store_target()
    desk.store("x", DAYS, np.arange(len(DAYS)))
    desk.define(settings={"delay": 2}, x=["x"])
    cells = desk.panel().x
    np.testing.assert_array_equal(cells[:4], [np.nan, np.nan, 0, 1])
    assert desk.forecast("2020-12-31")["levels"][0]["value"] == cells.iloc[-1]


def test_months_line_up_however_they_are_dated(desk):
    desk.store_target()
    months = pd.period_range("2020-01", periods=9, freq="M")
    spellings = {"a": months.start_time, "b": months.end_time.date, "c": months.astype(str)}
    for series, dates in spellings.items():
        desk.store(series, dates, np.arange(9))
    desk.define(a=["a"], b=["b"], c=["c"], gap=["a", {"op": "minus", "series": desk.name("c")}])
    panel = desk.panel()
    assert panel.a.first_valid_index() == "2020-03-16"
    assert panel.a.equals(panel.b)
    assert panel.a.equals(panel.c)
    assert set(panel.gap.dropna()) == {0}


def test_the_targets_dates_are_the_rows_and_a_signal_stands_over_its_own_holidays(desk):
    desk.store_target(DAYS[[0, 1, 3, 4, 5]])
    desk.store("x", DAYS[[0, 1, 2, 4]], [10, 11, 12, 14])
    desk.define(x=["x"])
    assert desk.panel().x.to_dict() == {
        "2020-01-01": 10,
        "2020-01-02": 11,
        "2020-01-06": 12,
        "2020-01-07": 14,
        "2020-01-08": 14,
    }


def test_a_rebased_index_has_no_jump_in_its_growth(desk):
    desk.store_target()
    months = pd.period_range("2018-01", "2020-06", freq="M").astype(str)
    index = 100 * 1.01 ** np.arange(len(months))
    desk.store("index", months[:-1], index[:-1])
    desk.store("index", months, 0.9 * index, available_at="2020-08-03")
    desk.define(level=["index"], growth=["index", {"op": "growth", "periods": 12}])
    panel = desk.panel()
    assert panel.level["2020-08-03"] / panel.level["2020-07-31"] == pytest.approx(0.9 * 1.01)
    np.testing.assert_allclose(panel.growth, 1.01**12 - 1)


def test_a_split_shows_as_no_return_in_a_signal_or_a_target(desk):
    days = pd.bdate_range(end=pd.Timestamp.now("UTC").date(), periods=300)
    prices = 100 * np.exp(np.random.default_rng(1).normal(0, 0.01, 300).cumsum())
    desk.store("stock", days[:280], prices[:280], kind="price")
    refused(desk.upload("stock", days[200:], prices[200:] / 4), 409, "history")
    desk.store("stock", days, prices / 4)
    desk.define("stock", own=["stock"], week=["stock", {"op": "growth", "periods": 5}])
    panel = desk.panel()
    assert len(panel) == 299
    np.testing.assert_allclose(panel.own[:279], prices[1:280] / prices[:279] - 1, atol=1e-12)
    assert panel.min().min() > -0.1
    forecast = desk.api.get("/forecast", params={"model": desk.model, "wait": 60}).json()
    assert forecast["alpha"]["volatility"] < 0.02


def test_weekly_closes_dated_by_monday_are_not_known_before_friday(desk):
    desk.store_target()
    desk.store(
        "weekly", pd.date_range("2020-01-06", periods=3, freq="7D"), [4, 5, 10], kind="price"
    )
    desk.define(x=["weekly"])
    cells = desk.panel().x
    assert cells.first_valid_index() == "2020-01-17"
    assert (cells["2020-01-23"], cells["2020-01-24"]) == (0.25, 1)


def test_altering_a_quarterly_figure_changes_no_forecast_before_its_release(desk):
    desk.store_target(pd.bdate_range("2019-01-01", "2020-06-30"))
    quarters = pd.date_range("2018-06-30", "2019-12-31", freq="QE")
    desk.store("gdp", quarters, [1, 3, 2, 5, 4, 2, 3])
    desk.store("gdp", ["2020-03-31"], [4], available_at="2020-05-15")
    desk.define(gdp=["gdp"])
    before, after = desk.forecast("2020-05-14"), desk.forecast("2020-05-15")
    desk.store("gdp", ["2020-03-31"], [-9], on_conflict="correct")
    assert numbers(desk.forecast("2020-05-14")) == numbers(before)
    values = [each["levels"][0]["value"] for each in (before, after, desk.forecast("2020-05-15"))]
    assert values == [3, 4, -9]


def test_signals_that_end_on_different_dates_serve_until_their_feed_has_stopped(desk):
    desk.store_target()
    values = np.random.default_rng(2).normal(size=len(DAYS))
    desk.store("slow", DAYS[:-3], values[:-3])
    desk.store("ended", DAYS[:-30], -values[:-30])
    desk.define(slow=["slow"], ended=["ended"])
    forecast = desk.forecast("2020-12-31")
    assert [(level["signal"], level["value"]) for level in forecast["levels"]] == [
        ("slow", values[-4])
    ]
    assert codes(forecast) == ["signal_excluded"]
    assert "ended" in forecast["warnings"][0]["message"]
    assert "stopped" in forecast["warnings"][0]["message"]
    assert desk.panel().ended.iloc[-1] == -values[-31]


def test_returns_in_percent_give_the_forecast_of_the_decimals(desk):
    percent = np.random.default_rng(3).normal(0, 1.5, len(DAYS)).round(2)
    found = []
    for unit, values in (("percent", percent), ("decimal", percent / 100)):
        desk.store(unit, DAYS, values, kind="return", unit=unit)
        desk.define(unit, last=[unit], week=[unit, {"op": "mean", "periods": 5}])
        found.append(numbers(desk.forecast("2020-12-31")) | {"target": None})
        np.testing.assert_array_equal(desk.panel()["last"], percent / 100)
    assert found[0] == found[1]


def test_a_price_of_zero_is_named_until_it_is_retracted(desk):
    prices = 50 + np.random.default_rng(4).normal(size=len(DAYS))
    prices[DAYS == "2020-04-20"] = 0
    desk.store("oil", DAYS, prices, kind="price")
    desk.store_target()
    desk.define("oil")
    refused(desk.replay("2020-12-31"), 409, "2020-04-20")
    desk.forecast("2020-04-17")
    desk.define(oil=["oil", {"op": "change", "periods": 1}])
    desk.forecast("2020-12-31")
    desk.define(oil=["oil"])
    refused(desk.get(), 409, "2020-04-20")
    desk.api.delete("/observations", params={"series": desk.name("oil"), "date": "2020-04-20"})
    assert desk.panel().oil.min() > -0.2


@pytest.mark.parametrize(
    ("step", "named"),
    [
        ({"op": "growth"}, "periods"),
        ({"op": "lag", "periods": -1}, "periods"),
        ({"op": "minus", "series": "x", "periods": 2}, "periods"),
        ({"op": "correlation", "series": "x", "periods": 1}, "periods"),
        ({"op": "over", "series": "nothing_stored"}, "nothing_stored"),
        ({"op": "log"}, "growth"),
    ],
)
def test_a_bad_step_is_refused_by_name(desk, step, named):
    signal = {"name": "s", "series": "x", "steps": [step]}
    answer = desk.api.put(f"/models/{desk.model}", json={"target": "x", "signals": [signal]})
    refused(answer, 422, named)


def test_the_study_model_fills_all_23_signals_and_forecasts(desk):
    definition = json.loads(STUDY.read_text())
    calendars = {
        "B": "sp500_total_return treasury_total_return price_to_book price_to_cash_earnings "
        "dividend_yield ev_to_ebitda dgs10 dgs2",
        "ME": "unrate cpiaucsl chicago_pmi ism_manufacturing ism_new_orders consumer_confidence",
        "QE": "ebitda revenue shares_outstanding net_debt gdpc1 gdp netfi",
    }
    random = np.random.default_rng(5)
    text = json.dumps(
        [{"name": s, "series": s} if isinstance(s, str) else s for s in definition["signals"]]
    )
    for frequency, ids in calendars.items():
        dates = pd.date_range("2017-01-01", "2020-12-31", freq=frequency)
        for series in ids.split():
            values = 100 * np.exp(random.normal(0, 0.01, len(dates)).cumsum())
            desk.store(series, dates, values, kind="price" if "return" in series else "indicator")
            text = text.replace(f'"series": "{series}"', f'"series": "{desk.name(series)}"')
    definition |= {"target": desk.name(definition["target"]), "signals": json.loads(text)}
    desk.api.put(f"/models/{desk.model}", json=definition).raise_for_status()

    panel = desk.panel(**{"from": "2019-06-01"})
    assert panel.shape[1] == 23
    assert panel.notna().all(axis=None)
    assert desk.forecast("2020-12-31")["warnings"] == []
