import io
import json
from types import NoneType

import numpy as np
import pandas as pd
import pytest

from tests.support.answers import refused
from tests.support.market import Market


def advance(market, days):
    """The forecast before, and after each day."""
    served = [market.forecast()]
    for _ in range(days):
        market.post_next_day()
        served.append(market.forecast(wait=60))
    return served


def test_the_record_has_each_outcome_once_it_has_ended(api, unique):
    market = Market(api, unique, held_back=2).fitted(horizons=[1, 2])
    served = advance(market, 2)
    returns = market.frame[market.target]

    rows = market.get("/forecasts", horizon=1).json()["forecasts"]
    assert [row["id"] for row in rows] == [forecast["id"] for forecast in served]
    assert [row["realized"] for row in rows] == [*returns[-2:], None]
    assert rows[0]["q_0.05"] == rows[0]["lower"] == served[0]["interval"]["lower"]
    assert len({tuple(row) for row in rows}) == 1

    longer = market.get("/forecasts", horizon=2).json()["forecasts"]
    compounded = pytest.approx(np.prod(1 + returns[-2:]) - 1)
    assert [row["realized"] for row in longer] == [compounded, None, None]

    day = {"from": market.day(-2), "to": market.day(-2), "horizon": 1}
    assert market.get("/forecasts", **day).json()["forecasts"] == [rows[1]]
    refused(market.get("/forecasts", **day | {"from": market.day(-1)}), 422, "after `to`")
    first = market.get("/forecasts", horizon=1, limit=2).json()
    assert market.get("/forecasts", horizon=1, cursor=first["next"]).json() == {
        "forecasts": rows[2:],
        "next": None,
    }
    table = pd.read_csv(io.StringIO(market.get("/forecasts", horizon=1, format="csv").text))
    assert list(table) == list(rows[0])
    assert table["estimate"].tolist() == pytest.approx([row["estimate"] for row in rows])

    latest = api.get("/forecasts?latest=true&horizon=1").json()["forecasts"]
    assert [row for row in latest if row["model"] == market.model] == [rows[-1]]


def test_a_first_row_without_its_outcome_has_every_field_with_its_type(sqlite_api, unique):
    market = Market(sqlite_api, unique, held_back=1).fitted(horizons=[5, 1])
    advance(market, 1)
    rows = market.get("/forecasts").json()["forecasts"]
    assert [type(row.pop("realized")) for row in rows] == [NoneType, float, NoneType, NoneType]
    assert len({tuple((field, type(cell)) for field, cell in row.items()) for row in rows}) == 1


def test_a_served_forecast_outlives_a_correction_which_changes_explain(api, unique):
    market = Market(api, unique).fitted()
    served = market.get()
    old = served.json()
    repair = [
        {"series": market.target, "date": market.day(-1), "value": 0.09},
        {"series": market.signals[0], "date": market.day(-1), "value": 77},
    ]
    api.post("/observations?on_conflict=correct", json={"observations": repair}).raise_for_status()
    new = market.forecast(wait=60)

    assert api.get(f"/forecasts/{old['id']}").content == served.content
    changes = api.get(f"/forecasts/{new['id']}/changes").json()
    assert (changes["previous"], changes["model_version"]) == (old["id"], None)
    assert changes["data"]["series"] == [market.signals[0], market.target]
    before = market.frame[market.signals[0]].iloc[-1]
    assert changes["data"]["signals"] == [
        {"signal": market.signals[0], "before": before, "after": 77}
    ]
    assert changes["volatility"]["after"] > changes["volatility"]["before"]
    assert changes["levels"][0]["upper"]["after"] == new["levels"][0]["upper"]
    assert api.get(f"/forecasts/{old['id']}/changes").json()["previous"] is None
    refused(api.get("/forecasts/f_0"), 404, "f_0")


def next_event(lines):
    fields = {}
    for line in lines:
        name, _, value = line.partition(": ")
        fields[name] = value
        if not line and "data" in fields:
            assert fields["event"] == "forecast"
            return fields["id"], json.loads(fields["data"])
    return None


def test_a_stream_pushes_each_new_forecast_and_replays_what_was_missed(api, unique):
    market = Market(api, unique, held_back=3).fitted()
    url = f"/forecast/stream?model={market.model}"
    with api.stream("GET", url) as stream:
        assert stream.headers["content-type"].startswith("text/event-stream")
        market.post_next_day()
        last_seen, pushed = next_event(stream.iter_lines())
    assert pushed == market.forecast(wait=60)

    missed = advance(market, 2)[1:]
    with api.stream("GET", url, headers={"Last-Event-ID": last_seen}) as stream:
        lines = stream.iter_lines()
        assert [next_event(lines)[1], next_event(lines)[1]] == missed
    refused(api.get(url, headers={"Last-Event-ID": "f_0"}), 404, "f_0")


def test_a_stream_ends_when_its_key_is_revoked(sqlite_server, unique):
    market = Market(sqlite_server.api, unique).fitted()
    key = market.api.post("/keys", json={"name": "ticker"}).json()
    reader = sqlite_server.client(key["key"])
    with reader.stream("GET", f"/forecast/stream?model={market.model}") as stream:
        assert stream.status_code == 200
        market.api.delete(f"/keys/{key['id']}")
        assert next_event(stream.iter_lines()) is None
