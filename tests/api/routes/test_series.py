import pytest

from tests.support.answers import refused
from tests.support.observations import records


def test_a_series_from_creation_to_deletion(api, unique):
    path = f"/series/{unique('Retail Sales')}"
    created = api.put(path, json={"kind": "indicator"})
    assert created.status_code == 201
    assert created.json() | {"version": 0} == {
        "id": unique("retail_sales"),
        "kind": "indicator",
        "frequency": None,
        "unit": "decimal",
        "publication_lag_days": None,
        "count": 0,
        "first": None,
        "last": None,
        "late": False,
        "version": 0,
    }
    rows = [(unique("RETAIL sales"), date, 1) for date in ("2020-01-01", "2020-02-01")]
    api.post("/observations", json=records(*rows)).raise_for_status()
    loaded = api.get(path).json()
    assert (loaded["frequency"], loaded["publication_lag_days"]) == ("monthly", 45)
    assert (loaded["count"], loaded["first"], loaded["last"]) == (2, "2020-01-31", "2020-02-29")
    assert loaded["late"]

    changed = api.put(path, json={"publication_lag_days": 17})
    assert (changed.status_code, changed.json()["frequency"]) == (200, "monthly")
    assert api.put(path, json={"kind": "price"}).json()["publication_lag_days"] == 17
    assert api.put(path, json={"publication_lag_days": None}).json()["publication_lag_days"] == 0
    assert api.put(path, json={"frequency": "daily"}).status_code == 409

    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == api.delete(path).status_code == 404
    assert api.get("/observations", params={"series": unique("retail_sales")}).status_code == 404


def test_a_series_that_a_model_needs_stays_as_it_needs_it(api, unique):
    path, model = f"/series/{unique('spx')}", f"/models/{unique('model')}"
    api.put(path, json={"kind": "price", "frequency": "daily"})
    api.put(model, json={"target": unique("spx"), "signals": []}).raise_for_status()
    for refusal in (api.delete(path), api.put(path, json={"kind": "indicator"})):
        refused(refusal, 409, unique("model"))
    api.delete(model)
    assert api.delete(path).status_code == 204


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("kind", "stock"),
        ("count", 3),
        ("unit", "percent"),
        ("publication_lag_days", -1),
        ("publication_lag_days", 2**70),
        ("publication_lag_days", True),
    ],
)
def test_an_impossible_definition_names_its_field(sqlite_api, unique, field, value):
    refusal = sqlite_api.put(f"/series/{unique('x')}", json={field: value})
    assert (refusal.status_code, refusal.json()["errors"][0]["field"]) == (422, field)
    assert sqlite_api.get(f"/series/{unique('x')}").status_code == 404


def test_the_list_is_paged_in_order_and_whole_as_csv(api, unique):
    ids = sorted(unique(name) for name in ("a-1", "a.2", "a_0", "b", "é"))
    for name in ids:
        api.put(f"/series/{name}", json={"frequency": "annual"})
    first = api.get("/series", params={"cursor": unique("0"), "limit": 2}).json()
    second = api.get("/series", params={"cursor": first["next"], "limit": 3}).json()
    assert [each["id"] for each in first["series"] + second["series"]] == ids
    lines = api.get("/series", params={"format": "csv", "limit": 1}).text.splitlines()
    assert lines[0].startswith("id,kind,frequency,unit,publication_lag_days,count")
    assert sum(line.startswith(unique("")) for line in lines) == 5
