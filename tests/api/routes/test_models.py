import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import refused
from tests.support.market import Market


def test_each_change_is_a_version_and_any_can_be_restored(api, unique):
    market = Market(api, unique).store()
    path = f"/models/{market.model}"
    created = market.define(horizons=None)
    assert (created.status_code, created.json()["horizons"]) == (201, [1, 5, 21])

    same = api.put(path.upper().replace("/MODELS", "/models"), json=api.get(path).json())
    assert (same.status_code, same.json()["version"]) == (200, 1)
    assert market.define(preset="paper").json()["version"] == 2
    assert market.forecast(wait=60)["preset"] == "paper"

    assert api.post(f"{path}/versions/1/restore").json()["version"] == 3
    forecast = market.forecast(wait=60)
    assert (forecast["preset"], forecast["model_version"]) == ("calibrated", 3)
    refused(api.post(f"{path}/versions/9/restore"), 404, "9")

    first = api.get(f"{path}/versions?limit=2").json()
    rest = api.get(f"{path}/versions", params={"cursor": first["next"]}).json()
    presets = [version["preset"] for version in first["versions"] + rest["versions"]]
    assert (presets, rest["next"]) == (["calibrated", "paper", "calibrated"], None)


def test_a_deleted_model_frees_its_series_and_keeps_its_record(api, unique):
    market = Market(api, unique).fitted()
    served = market.forecast()
    refused(api.delete(f"/series/{market.target}"), 409, market.model)

    assert api.delete(f"/models/{market.model}").status_code == 204
    refused(market.get(), 404, market.model)
    refused(api.delete(f"/models/{market.model}"), 404)
    assert api.delete(f"/series/{market.signals[0]}").status_code == 204
    assert api.get(f"/forecasts/{served['id']}").json() == served

    assert market.define(signals=[]).status_code == 201
    again = market.forecast(wait=60)
    assert (again["levels"], again["model_version"]) == ([], 2)


def test_definitions_sent_together_each_get_a_version(server, unique):
    market = Market(server.api, unique).store()
    with ThreadPoolExecutor(6) as threads:
        answers = list(threads.map(lambda n: market.define(horizons=[n]), range(1, 7)))
    assert sorted(answer.json()["version"] for answer in answers) == [1, 2, 3, 4, 5, 6]
    assert sorted(answer.status_code for answer in answers) == [200] * 5 + [201]


@pytest.fixture(scope="module")
def market(sqlite_server):
    return Market(sqlite_server.api, lambda name: f"refusing_{name}", rows=30).store()


@pytest.mark.parametrize(
    ("fields", "named"),
    [
        ({"target": "absent"}, "'absent'"),
        ({"target": "refusing_a"}, "indicator"),
        ({"signals": ["absent"]}, "'absent'"),
        ({"signals": ["refusing_a", "Refusing_A"]}, "2 times"),
        ({"signals": [f"s{number}" for number in range(501)]}, "500"),
        ({"signals": [{"name": "x", "series": "a", "steps": [{"op": "cube"}]}]}, "cube"),
        (
            {"signals": [{"name": "x", "series": "a", "steps": [{"op": "lag", "periods": -1}]}]},
            "signals.0.steps.0.periods",
        ),
        ({"signals": [{"name": "x", "model": "kalman", "inputs": ["y"]}]}, "'y'"),
        ({"horizons": [0]}, "horizons.0"),
        ({"horizons": [261]}, "260"),
        ({"horizons": []}, "horizons"),
        ({"settings": {"window": 1}}, "settings.window"),
        ({"settings": {"delay": -1}}, "settings.delay"),
        ({"settings": {"naive": 7}}, "settings.naive"),
        ({"settings": {"max_level": 2}}, "settings.max_level: unknown field"),
        ({"preset": "best"}, "preset"),
    ],
)
def test_a_bad_definition_is_refused_and_not_stored(market, fields, named):
    assert refused(market.define(**fields), 422, named)["errors"]
    refused(market.api.get(f"/models/{market.model}"), 404)


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ('{"target": "x", "settings": {"naive": NaN}}', "settings.naive"),
        ('{"target": ', "not valid JSON"),
        ('{"target": "\\ud800"}', "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("", "body"),
    ],
    ids=["nan", "cut", "surrogate", "nested", "empty"],
)
def test_a_bad_body_is_refused(sqlite_api, body, named):
    refused(sqlite_api.put("/models/bad", content=body), 422, named)


def test_a_definition_has_room_for_every_signal_and_little_more(sqlite_api):
    steps = [{"op": "minus", "series": "s" * 60}] * 4
    signals = [{"name": f"{n:060}", "series": "s" * 60, "steps": steps} for n in range(500)]
    largest = json.dumps({"target": "absent", "signals": signals}, indent=4)
    refused(sqlite_api.put("/models/large", content=largest), 422, "no series")
    refused(sqlite_api.put("/models/large", content=largest.ljust(2**20 + 1)), 413, "1,048,576")


def test_a_wrong_method_is_told_all_the_right_ones(sqlite_api):
    answer = sqlite_api.patch("/models/any")
    assert (answer.status_code, answer.headers["allow"]) == (405, "GET, PUT, DELETE")
