import pandas as pd
import pytest

from benchmarks.search_findings import SERIES, haystack
from tests.support.answers import refused
from tests.support.server import eventually


@pytest.fixture
def stored(unique):
    """Uploads a target and four series, and gives a request for them and the one that leads."""

    def upload(api, rows=2500):
        world = haystack(3, "mean of 15 rows", ic=0.2, rows=rows)
        series = pd.DataFrame(world.values, world.dates, SERIES).rename_axis("date")
        series = series[sorted({world.source, *SERIES[:3]})].rename(columns=unique)
        target = pd.DataFrame({unique("target"): world.returns}, series.index)
        api.post("/observations", content=series.to_csv()).raise_for_status()
        api.post("/observations?kind=return", content=target.to_csv()).raise_for_status()
        return {"target": unique("target"), "series": list(series)}, unique(world.source)

    return upload


def test_a_search_finds_a_signal_that_a_model_accepts(api, stored, unique):
    request, source = stored(api)
    started = api.post("/searches", json=request | {"generations": 3, "population": 30})
    assert started.status_code == 202
    path = f"/searches/{started.json()['id']}"
    search = api.get(path, params={"wait": 60}).json()
    assert (search["status"], search["progress"]) == ("done", 1)
    best = search["candidates"][0]
    assert (best["signal"]["series"], best["verdict"]) == (source, "skill")
    assert min(best["search_ic"], best["holdout_ic"]) > 0.1

    signals = [*request["series"], *(candidate["signal"] for candidate in search["candidates"])]
    model = {"target": request["target"], "signals": signals}
    assert api.put(f"/models/{unique('model')}", json=model).status_code == 201

    repeated = api.post("/searches", json=search["request"]).json()
    assert (
        api.get(f"/searches/{repeated['id']}?wait=60").json()["candidates"] == search["candidates"]
    )
    listed = [each["id"] for each in api.get("/searches").json()["searches"]]
    assert listed.index(repeated["id"]) < listed.index(search["id"])
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404


def test_a_running_search_shows_progress_and_can_be_cancelled(sqlite_api, stored):
    request, _ = stored(sqlite_api)
    endless = sqlite_api.post("/searches", json=request | {"generations": 1000, "population": 1000})
    path = f"/searches/{endless.json()['id']}"
    eventually(lambda: sqlite_api.get(path).json()["progress"] > 0)
    assert sqlite_api.delete(path).status_code == 204
    search = sqlite_api.get(path).json()
    assert (search["status"], search["candidates"]) == ("cancelled", [])


def test_a_search_that_cannot_run_is_refused_at_once(sqlite_api, stored):
    request, source = stored(sqlite_api, rows=300)
    for change, status, cause in [
        ({"series": ["nowhere"]}, 422, "nowhere"),
        ({"series": []}, 422, "series"),
        ({"target": source}, 422, "indicator"),
        ({"population": 10**9}, 422, "population"),
        ({"seed": -1}, 422, "seed"),
        ({"horizon": 21}, 409, "has 300 rows"),
        ({"as_of": "0001-01-01"}, 409, "has 0 rows"),
    ]:
        refused(sqlite_api.post("/searches", json=request | change), status, cause)
