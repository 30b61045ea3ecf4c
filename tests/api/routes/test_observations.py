import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from tests.files.samples import saved, workbook
from tests.support.answers import refused
from tests.support.observations import counts, records

FORM = {"Content-Type": "application/x-www-form-urlencoded"}


@pytest.mark.parametrize("rows", [3, 3000])
def test_every_way_of_sending_stores_the_same(api, unique, rows):
    dates = np.busday_offset("2001-01-02", np.arange(rows)).astype(str).tolist()
    values = np.random.default_rng(0).normal(size=rows).tolist()
    triples = [(unique("x"), *row) for row in zip(dates, values, strict=True)]
    text = "\n".join(["series,date,value", *(",".join(map(str, row)) for row in triples)])
    body = json.dumps(records(*triples))

    first = api.post("/observations", content=text, headers=FORM).json()
    assert counts(first) == (rows, 0, 0, 0)
    for again in (
        {"json": records(*triples)},
        {"content": b"\xef\xbb\xbf" + body.encode(), "headers": FORM},
        {"content": iter([text[:9].encode(), text[9:].encode()])},
        {"files": {"file": ("a.xlsx", text)}},
        {"files": {"file": (None, text)}},
        {"files": {"file": ("a.json", body)}},
    ):
        reply = api.post("/observations", **again).json()
        assert (counts(reply), reply["version"]) == ((0, 0, rows, 0), first["version"])
    read = api.get("/observations", params={"series": unique("X")}).json()
    assert [(row["series"], row["date"], row["value"]) for row in read["observations"]] == triples
    assert read["next"] is None


@pytest.mark.parametrize(
    "fault",
    [
        '"value": NaN',
        '"value": -Infinity',
        '"value": 1e999',
        '"value": 1' + "0" * 400,
        '"value": "1"',
        '"value": true',
        '"value": 1, "vlaue": 1',
        '"value": 1, "retracted": true',
        '"value": 1, "available_at": "soon"',
        '"value": 1, "available_at": "2020-03-01T10:00:00"',
        '"value": 1, "date": "2020-02-30"',
        '"value": 1, "date": ""',
        '"value": 1, "date": 20200201',
        '"value": 1, "series": "\\u0000"',
        '"available_at": null',
    ],
    ids=lambda fault: fault[:50],
)
def test_a_bad_row_of_json_is_named_and_nothing_stored(sqlite_api, unique, fault):
    start = f'{{"series": "{unique("x")}", "date": '
    body = (
        f'{{"observations": [{start}"2020-01-01", "value": 1}}, {start}"2020-02-01", {fault}}}]}}'
    )
    refusal = sqlite_api.post("/observations", content=body)
    assert (refusal.status_code, refusal.json()["errors"][0]["row"]) == (422, 2)
    assert sqlite_api.get(f"/series/{unique('x')}").status_code == 404


@pytest.mark.parametrize(
    ("request_parts", "cause"),
    [
        ({"content": ""}, "empty"),
        ({"json": {"observations": []}}, "observations"),
        ({"json": [{"series": "x"}]}, '{"observations"'),
        ({"json": {**records(("x", "2020-01", 1)), "kind": "price"}}, "kind: unknown field"),
        ({"content": '{"observations": [{"series": "\\ud800"'}, "Invalid JSON"),
        ({"content": '{"observations":' + "[" * 100_000}, "Invalid JSON"),
        ({"json": records(("x", "2020-01", 1)), "params": {"sheet": "a"}}, "sheet"),
        ({"json": records(("x", "2020-01", 1)), "params": {"series": "y"}}, "series"),
        ({"files": {"upload": "date,x"}}, "upload"),
        ({"files": {"file": "date,x"}, "data": {"kind": "price"}}, "in the query"),
        ({"files": [("file", "date,x"), ("file", "date,y")]}, "one file"),
        ({"content": "a", "headers": {"Content-Type": "multipart/form-data"}}, "malformed"),
        (
            {
                "content": '--b\r\nContent-Disposition: form-data; name="file"; filename="a"'
                "\r\n\r\ndate,x\n2020-01,1\n2020-02,2",
                "headers": {"Content-Type": "multipart/form-data; boundary=b"},
            },
            "cut off",
        ),
    ],
)
def test_a_bad_body_names_the_cause(sqlite_api, request_parts, cause):
    refused(sqlite_api.post("/observations", **request_parts), 422, cause)


@pytest.fixture
def three_series(api, unique):
    ids = [unique(name) for name in "abc"]
    rows = [
        (name, f"2020-0{month}", 10 * month + vintage, f"2020-0{month + vintage}-15")
        for index, name in enumerate(ids)
        for month in range(1 + index, 6)
        for vintage in (1, 2)
    ]
    api.post("/observations", json=records(*rows)).raise_for_status()
    retraction = {"series": ids[1], "date": "2020-03-01"}
    assert api.delete("/observations", params=retraction).status_code == 204
    assert api.delete("/observations", params=retraction).status_code == 404
    return ids


@pytest.mark.parametrize(("vintages", "total"), [("latest", 11), ("all", 25), ("audit", 25)])
def test_pages_add_up_to_the_whole_in_date_order(api, three_series, vintages, total):
    query = {"series": ",".join(reversed(three_series)), "vintages": vintages}
    whole = api.get("/observations", params=query).json()["observations"]
    keys = [(row["date"], row["series"], row["available_at"]) for row in whole]
    assert (len(whole), keys) == (total, sorted(keys))
    page = api.get("/observations", params={**query, "limit": 3}).json()
    paged = page["observations"]
    while page["next"]:
        page = api.get("/observations", params={**query, "limit": 3, "cursor": page["next"]}).json()
        paged += page["observations"]
    assert paged == whole


def test_later_pages_are_as_of_the_first(api, three_series):
    query = {"series": three_series[0], "limit": 4}
    cursor = api.get("/observations", params=query).json()["next"]
    api.post("/observations", json=records((three_series[0], "2020-05", 99))).raise_for_status()
    rest = api.get("/observations", params={**query, "cursor": cursor}).json()["observations"]
    assert [row["value"] for row in rest] == [52]


def test_from_to_and_as_of_are_inclusive(api, three_series):
    query = {"from": "2020-02-29", "to": "2020-03-31", "as_of": "2020-04-15"}
    read = api.get("/observations", params={"series": three_series[0], **query}).json()
    assert [list(row.values())[1:] for row in read["observations"]] == [
        ["2020-02-29", 22, "2020-04-15T23:59:59Z"],
        ["2020-03-31", 31, "2020-04-15T23:59:59Z"],
    ]


def test_exports_upload_back_unchanged(api, three_series):
    query = {"series": three_series, "vintages": "all"}
    as_csv = api.get("/observations", params={**query, "format": "csv", "limit": 1})
    assert as_csv.headers["content-type"].startswith("text/csv")
    assert counts(api.post("/observations", content=as_csv.content).json()) == (0, 0, 25, 0)
    as_json = {"observations": api.get("/observations", params=query).json()["observations"]}
    assert counts(api.post("/observations", json=as_json).json()) == (0, 0, 25, 0)
    nothing = api.get("/observations", params={**query, "format": "csv", "to": "0001-01-01"})
    assert nothing.text == "series,date,value,available_at\n"


@pytest.mark.parametrize(
    "query",
    [
        {"cursor": "nonsense"},
        {"limit": 0},
        {"from": "2021-01-01", "to": "2020-01-01"},
        {"vintages": "audit", "format": "csv"},
        {"asof": "2020-01-01"},
    ],
)
def test_a_bad_read_names_its_parameter(sqlite_api, query):
    answer = sqlite_api.get("/observations", params={"series": "x", **query})
    refused(answer, 422, next(iter(query)))


def test_cells_formatted_as_percentages_are_not_taken_for_percent(sqlite_api, unique):
    rows = [["date", unique("r")], ["2020-01", 0.0296]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=rows)))
    book["Data"]["B2"].number_format = "0.00%"
    refusal = sqlite_api.post("/observations?kind=return&unit=percent", content=saved(book))
    assert (refusal.status_code, refusal.json()["errors"][0]["field"]) == (422, "unit")
    [series] = sqlite_api.post("/observations?kind=return", content=saved(book)).json()["series"]
    assert (series["unit"], series["last_read"]["value"]) == ("decimal", 0.0296)


def test_a_server_that_wrote_no_periods_reads_them_from_parquet(sqlite_api, unique):
    days = pd.period_range("2024-01-03", periods=3, freq="D", name="date")
    content = pd.DataFrame({unique("x"): [1.5, 2, 3]}, days).to_parquet()
    [series] = sqlite_api.post("/observations", content=content).json()["series"]
    assert series["first"] == str(days[0])
