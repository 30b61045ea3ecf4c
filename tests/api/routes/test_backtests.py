import numpy as np
import pytest

from tests.support.answers import codes, refused
from tests.support.server import eventually
from tests.support.worlds import (
    await_backtest,
    backtest_rows,
    run_backtest,
    start_backtest,
    upload,
    upload_panel,
)
from treecast.core.simulation import noise_world
from treecast.core.simulation.world import daily_panel

WORLD = noise_world(1, 700).panel
PANEL = daily_panel(WORLD.returns, WORLD.values[:, :3], WORLD.names[:3])
DATES = PANEL.dates.astype(str).tolist()
# Minutes of work, were it not cancelled.
ENDLESS = {"shuffles": 200, "horizons": list(range(1, 13)), "paper_protocol": True}
SLOW_SIGNAL = {"name": "slow", "model": "garch", "refit_every": 5}


@pytest.fixture(scope="module")
def definition(sqlite_server):
    return upload_panel(sqlite_server.api, PANEL, "backtests_shared")


@pytest.fixture(scope="module")
def done(sqlite_server, definition):
    return run_backtest(sqlite_server.api, definition)


def rows_of(api, backtest, **query):
    return api.get(f"/backtests/{backtest['id']}/forecasts", params=query)


def test_a_backtest_of_a_saved_model_from_start_to_removal(api, unique):
    model = unique("model")
    api.put(f"/models/{model}", json=upload_panel(api, PANEL, unique("x"))).raise_for_status()
    started = api.post("/backtests", json={"model": model})
    assert (started.status_code, started.json()["results"]) == (202, None)

    backtest = await_backtest(api, started.json()["id"])
    assert (backtest["progress"], backtest["model"], backtest["model_version"]) == (1, model, 1)
    assert backtest in api.get("/backtests").json()["backtests"]
    assert [result["horizon"] for result in backtest["results"]] == [1, 5, 21]
    for result in backtest["results"]:
        assert list(result["baselines"]) == ["historical", "no_signals", "level_0"]
        assert [level["level"] for level in result["levels"]] == [0, 1, 2, 3]
        query = {"model": model, "horizon": result["horizon"], "wait": 60}
        skill = api.get("/forecast", params=query).json()["skill"]
        assert skill == {name: result[name] for name in skill}

    address = started.headers["location"]
    assert api.delete(address).status_code == 204
    assert api.get(address).status_code == api.get(f"{address}/forecasts").status_code == 404


def test_an_unsaved_definition_is_tried_and_not_saved(sqlite_api, done):
    assert done["model"] is None
    targets = [model["target"] for model in sqlite_api.get("/models").json()["models"]]
    assert done["request"]["model"]["target"] not in targets


def test_origins_whose_outcome_has_not_ended_have_no_realized_and_are_not_scored(sqlite_api, done):
    rows = backtest_rows(sqlite_api, done, horizon=21)
    assert rows.origin[rows.realized.isna()].tolist() == DATES[-21:]
    assert rows.realized.iloc[-22] == pytest.approx(np.prod(1 + PANEL.returns[-21:]) - 1)
    assert done["results"][2]["forecasts"] == len(rows) - 21


def test_every_row_has_every_field_with_one_type(sqlite_api, done):
    rows = rows_of(sqlite_api, done).json()["forecasts"]
    levels = [f"level_{k}_{part}" for k in range(4) for part in ("estimate", "lower", "upper")]
    numbers = ["naive", "estimate", "lower", "upper", *levels]
    numbers += [f"q_{step / 20}" for step in range(1, 20)]
    expected = {name: {float} for name in numbers} | {
        "origin": {str},
        "horizon": {int},
        "realized": {float, type(None)},
        "attachment": {str, type(None)},
    }
    assert {frozenset(row) for row in rows} == {frozenset(expected)}
    assert {name: {type(row[name]) for row in rows} for name in expected} == expected


def test_pages_add_up_to_the_csv(sqlite_api, done):
    query = {"from": DATES[600], "to": DATES[689], "limit": 100}
    pages = [rows_of(sqlite_api, done, **query).json()]
    while pages[-1]["next"]:
        pages.append(rows_of(sqlite_api, done, **query, cursor=pages[-1]["next"]).json())
    assert [len(page["forecasts"]) for page in pages] == [100, 100, 70]
    table = backtest_rows(sqlite_api, done, **query)
    as_json = table.astype(object).where(table.notna(), None).to_dict("records")
    assert as_json == [row for page in pages for row in page["forecasts"]]
    assert rows_of(sqlite_api, done, to="1900-01-01").json() == {"forecasts": [], "next": None}


def test_from_and_to_bound_what_is_scored_and_not_what_is_learnt(sqlite_api, definition, done):
    period = {"from": DATES[400], "to": DATES[499]}
    part = run_backtest(sqlite_api, definition, horizons=[5], **period)
    assert part["results"][0]["forecasts"] == 100
    whole = backtest_rows(sqlite_api, done, horizon=5, **period)
    assert backtest_rows(sqlite_api, part).equals(whole)


def test_every_option_at_once(sqlite_api, definition):
    backtest = run_backtest(
        sqlite_api,
        definition,
        horizons=[2, 260],
        coverage=0.5,
        quantiles=[0.975, 0.025],
        baselines=["garch"],
        delay_check=True,
        paper_protocol=True,
    )
    (result,) = backtest["results"]
    assert "short_history" in codes(backtest)
    assert result["coverage"] == pytest.approx(0.5, abs=0.1)
    assert result["baselines"]["garch"]["coverage"] == pytest.approx(0.5, abs=0.1)
    assert result["controls"]["shuffled"]["runs"] == backtest["paper_protocol"]["shuffles"] == 20
    assert result["controls"]["delayed"]["r2"] != result["r2"]
    assert None not in backtest["paper_protocol"]["levels"][3].values()
    assert list(backtest_rows(sqlite_api, backtest))[-2:] == ["q_0.025", "q_0.975"]


def test_with_no_signals_the_estimate_is_the_naive_one_and_has_no_ic(sqlite_api, definition):
    backtest = run_backtest(sqlite_api, {"target": definition["target"]}, horizons=[1])
    result = backtest["results"][0]
    assert (result["ic"], result["ic_interval"], result["verdict"]) == (None, None, "no_evidence")
    assert result["baselines"]["no_signals"]["gain"] == 0


def test_an_economic_series_without_its_revisions_is_named(sqlite_api, definition, unique):
    months = np.arange("2020-01", "2024-12", dtype="datetime64[M]").astype("datetime64[D]")
    upload(sqlite_api, months, {unique("cpi"): np.arange(len(months), dtype=float)})
    model = definition | {"signals": [*definition["signals"], unique("cpi")]}
    assert run_backtest(sqlite_api, model, horizons=[1])["without_vintages"] == [unique("cpi")]


def test_a_backtest_is_pinned_to_the_definition_and_data_of_its_posting(sqlite_api, unique):
    api, model = sqlite_api, unique("model")
    definition = upload_panel(api, PANEL, unique("x"))
    api.put(f"/models/{model}", json=definition).raise_for_status()
    first = run_backtest(api, model)
    api.put(f"/models/{model}", json=definition | {"signals": []}).raise_for_status()
    upload(api, PANEL.dates[-50:], {definition["target"]: PANEL.returns[:50]})

    assert run_backtest(api, **first["request"])["results"] == first["results"]
    assert run_backtest(api, definition)["results"] != first["results"]


def test_a_backtest_holds_up_no_refresh_and_can_be_cancelled(api, unique):
    definition = upload_panel(api, PANEL, unique("x"))
    slow = definition | {"signals": [SLOW_SIGNAL]}
    addresses = [f"/backtests/{start_backtest(api, slow, **ENDLESS)}" for _ in range(4)]
    try:
        eventually(lambda: api.get(addresses[0]).json()["status"] == "running")
        api.put(f"/models/{unique('model')}", json=definition).raise_for_status()
        forecast = api.get("/forecast", params={"model": unique("model"), "wait": 60})
        assert forecast.json()["origin"] == DATES[-1]
        assert api.get(addresses[0], params={"wait": 0.1}).json()["status"] == "running"
        assert api.get(f"{addresses[0]}/forecasts").status_code == 409
    finally:
        for address in reversed(addresses):
            assert api.delete(address).status_code == 204
    assert {api.get(address).json()["status"] for address in addresses} == {"cancelled"}
    # This one would wait behind them, had their work not stopped.
    after = start_backtest(api, definition, horizons=[1])
    assert api.get(f"/backtests/{after}", params={"wait": 60}).json()["status"] == "done"


def test_too_little_history_fails_the_job_with_the_rows_there_and_needed(sqlite_api, definition):
    started = start_backtest(sqlite_api, definition, as_of=DATES[29])
    assert "which has 30" in await_backtest(sqlite_api, started, "failed")["error"]


@pytest.mark.parametrize(
    ("change", "status", "named"),
    [
        ({"model": "absent"}, 404, "absent"),
        ({"model": {"target": "absent"}}, 422, "absent"),
        ({"model": {"target": "x", "settings": {"bins": 0}}}, 422, "model.settings.bins"),
        ({"model": 7}, 422, "model"),
        ({"from": "2024-02-01", "to": "2024-01-01"}, 422, "`from`"),
        ({"start": "2024-01-01"}, 422, "start"),
        ({"horizons": []}, 422, "horizons"),
        ({"coverage": 1}, 422, "coverage"),
        ({"quantiles": [0]}, 422, "quantiles"),
        ({"baselines": ["oracle"]}, 422, "no_signals"),
        ({"shuffles": 201}, 422, "shuffles"),
        ({"paper_protocol": True, "shuffles": 0}, 422, "shuffled"),
    ],
)
def test_a_bad_request_is_refused_at_once(sqlite_api, definition, change, status, named):
    refused(sqlite_api.post("/backtests", json={"model": definition} | change), status, named)


def test_the_papers_protocol_needs_a_daily_target(sqlite_api, unique):
    upload(sqlite_api, PANEL.dates[::5], {unique("weekly"): PANEL.returns[::5]}, kind="return")
    body = {"model": {"target": unique("weekly")}, "paper_protocol": True}
    refused(sqlite_api.post("/backtests", json=body), 422, "weekly")


@pytest.mark.parametrize("query", [{"horizon": 2}, {"cursor": "x"}, {"format": "xml"}])
def test_a_bad_query_for_rows_is_refused(sqlite_api, done, query):
    answer = rows_of(sqlite_api, done, **query)
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (422, *query)
