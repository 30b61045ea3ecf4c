import time
from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.answers import codes, numbers, refused
from tests.support.market import Market


@pytest.fixture(scope="module")
def settled(sqlite_server):
    """A fitted market that no test changes."""
    return Market(sqlite_server.api, lambda name: f"settled_{name}").fitted()


def test_one_more_day_gives_the_next_forecast(api, unique):
    market = Market(api, unique, held_back=1).fitted()
    first = market.forecast()
    assert (first["origin"], first["stale"]) == (market.day(-2), False)

    market.post_next_day()
    at_once = market.forecast()
    assert at_once["origin"] == market.day(-1) or "refresh_pending" in codes(at_once)

    second = market.forecast(wait=60)
    assert (second["origin"], second["stale"]) == (market.day(-1), False)
    assert second["id"] != first["id"]
    assert numbers(market.forecast(as_of=market.day(-2))) == numbers(first)
    assert numbers(market.forecast(as_of=second["as_of"])) == numbers(second)


def test_the_parts_of_a_forecast_agree(settled):
    forecast = settled.forecast(horizon=5)
    levels, alpha = forecast["levels"], forecast["alpha"]
    assert forecast["attachment"] == levels[0]["signal"]
    assert forecast["union"]["lower"] == min(level["lower"] for level in levels)
    assert forecast["interval"]["lower"] == forecast["quantiles"]["0.05"]
    assert forecast["estimate"] == pytest.approx(alpha["naive"] + alpha["value"])
    assert levels[0]["value"] == settled.frame[levels[0]["signal"]].iloc[-1]
    tree = settled.api.get(f"/models/{settled.model}/tree").json()
    assert tree["path"] == [level["signal"] for level in levels]
    assert [node["signal"] for node in tree["nodes"] if node["parent"] is None] == [tree["root"]]


def test_any_coverage_and_quantiles_come_from_the_same_publication(settled):
    usual = settled.forecast()
    other = settled.forecast(coverage=0.5, quantiles="0.975,0.025,0.5")
    assert other["id"] == usual["id"]
    assert list(other["quantiles"]) == ["0.025", "0.5", "0.975"]
    assert sorted(other["quantiles"].values()) == list(other["quantiles"].values())
    assert usual["interval"]["lower"] < other["interval"]["lower"]


def test_the_fan_ends_at_the_forecast(settled):
    fan, forecast = settled.get("/forecast/fan", horizon=5).json(), settled.forecast(horizon=5)
    assert [step["horizon"] for step in fan["steps"]] == [1, 2, 3, 4, 5]
    assert fan["steps"][-1] == {field: forecast[field] for field in fan["steps"][-1]}


def test_a_scenario_changes_the_signals_and_stores_nothing(settled):
    before = settled.forecast()

    def scenario(signals):
        body = {"model": settled.model, "signals": signals}
        return settled.api.post("/forecast/scenario", json=body)

    assert numbers(scenario({}).json()) == numbers(before)
    moved = scenario(dict.fromkeys(settled.signals, 123.0)).json()
    assert {level["value"] for level in moved["levels"]} == {123.0}
    assert moved["id"] is None
    refused(scenario({"nothing": 1}), 422, "nothing")
    assert settled.forecast() == before


def test_an_etag_holds_until_the_answer_changes(api, unique):
    market = Market(api, unique, held_back=1).fitted()
    url = f"/forecast?model={market.model}"
    held = {"If-None-Match": api.get(url).headers["etag"]}
    assert [api.get(url, headers=held).status_code for _ in range(2)] == [304, 304]
    market.post_next_day()
    assert api.get(url, headers=held).status_code == 200


@pytest.mark.parametrize(
    ("parameters", "named"),
    [
        ({"asof": "2020-01-01"}, "asof: unknown query parameter. Did you mean `as_of`?"),
        ({"as_of": "01/02/2020"}, "as_of"),
        ({"as_of": "2020-01-01T10:00:00"}, "offset"),
        ({"as_of": ["2020-01-01", "2021-01-01"]}, "as_of"),
        ({"horizon": 21}, "[1, 5]"),
        ({"coverage": 90}, "coverage"),
        ({"coverage": "nan"}, "coverage"),
        ({"quantiles": "0.5,1"}, "quantiles"),
        ({"wait": 61}, "wait"),
    ],
)
def test_a_bad_parameter_is_named(settled, parameters, named):
    refused(settled.get(**parameters), 422, named)


def test_an_unknown_model_is_named(api):
    refused(api.get("/forecast?model=Nobody"), 404, "'nobody'")


def test_a_replay_from_before_the_data_is_refused(settled):
    refused(settled.get(as_of="1990-01-01"), 409, "60")


def test_too_little_history_is_refused_only_for_the_horizons_that_lack_it(api, unique):
    market = Market(api, unique, rows=100, held_back=70).store()
    market.define(horizons=[1, 21])
    refused(market.get(wait=60), 409, "30", "60")
    refused(market.get(), 409, "30", "60")
    assert api.get(f"/models/{market.model}").json()["status"] == "failed"

    market.stored = 100
    assert market.store().forecast(wait=60)["origin"] == market.day(-1)
    refused(market.get(horizon=21), 409, "100", "250")


def test_a_failed_refresh_leaves_the_last_forecast_marked_stale(api, unique):
    market = Market(api, unique, held_back=1).fitted()
    good = market.forecast()
    market.post(market.target, -1, -1.0).raise_for_status()
    refused(market.get(wait=60), 409, market.day(-1))
    kept = market.forecast()
    assert (kept["id"], kept["stale"], codes(kept)[0]) == (good["id"], True, "refresh_failed")

    market.post(market.target, -1, -0.01).raise_for_status()
    assert not market.forecast(wait=60)["stale"]


def test_a_dead_feed_is_stale_now_and_was_not_then(sqlite_api, unique):
    market = Market(sqlite_api, unique, end=datetime.now(UTC).date() - timedelta(30)).fitted()
    now = market.forecast(wait=60)
    assert (now["stale"], codes(now)) == (True, ["target_late"])
    assert not market.forecast(as_of=market.day(-1))["stale"]


def test_an_embargoed_value_enters_when_it_is_due_with_no_further_write(api, unique):
    market = Market(api, unique, held_back=1).fitted()
    due = datetime.now(UTC) + timedelta(seconds=2)
    market.post(market.target, -1, 0.02, available_at=due.isoformat()).raise_for_status()
    early = market.forecast(wait=60)
    assert early["origin"] == market.day(-2) or datetime.fromisoformat(early["as_of"]) >= due

    time.sleep(max(0, (due - datetime.now(UTC)).total_seconds()))
    at_once = market.forecast()
    assert at_once["stale"] or at_once["origin"] == market.day(-1)
    assert market.forecast(wait=60)["origin"] == market.day(-1)


def test_a_replay_is_not_kept_past_a_correction(api, unique):
    market = Market(api, unique, end=date(2020, 6, 30)).fitted()
    before = market.forecast(as_of="2020-06-30")
    repair = [{"series": market.target, "date": "2020-06-30", "value": 0.08}]
    api.post("/observations?on_conflict=correct", json={"observations": repair}).raise_for_status()
    assert market.forecast(as_of="2020-06-30")["interval"] != before["interval"]


def test_a_burst_of_writes_is_served_whole(api, unique):
    market = Market(api, unique, held_back=30).fitted()
    for _ in range(30):
        market.post_next_day()
    assert market.forecast(wait=60)["origin"] == market.day(-1)


def test_models_refreshed_together_equal_one_alone(api, unique):
    market = Market(api, unique, held_back=1).fitted()
    twins = [unique(f"twin{number}") for number in range(4)]
    definition = {"target": market.target, "signals": market.signals[::-1], "horizons": [1, 5]}
    for twin in twins:
        api.put(f"/models/{twin}", json=definition).raise_for_status()
    market.post_next_day()
    alone = numbers(market.forecast(as_of=market.day(-1)))
    for twin in twins:
        assert numbers(market.forecast(model=twin, wait=60)) == {**alone, "model": twin}


def test_a_horizon_too_long_for_its_interval_takes_no_other_with_it(sqlite_api, unique):
    market = Market(sqlite_api, unique, rows=25)
    market.fitted(preset="paper", horizons=[1, 8], settings={"window": 10})
    assert "short_history" in codes(market.forecast())
    refused(market.get(horizon=8), 409, "needs 28 rows")
