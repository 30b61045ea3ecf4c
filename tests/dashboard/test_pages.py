"""The pages in a real browser. They share this file so that one browser runs at a time."""

import itertools
import re

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.support.market import Market
from tests.support.server import Server

MARKUP = "<img src=x onerror=alert(1)>"


def shown(value):
    """A return as the dashboard writes it."""
    return f"{value:+.2%}".replace("-", "−").replace("−0.00%", "0.00%").replace("+0.00%", "0.00%")


def interval_of(forecast):
    return f"{shown(forecast['interval']['lower'])} to {shown(forecast['interval']['upper'])}"


@pytest.fixture
def market(sqlite_api, unique):
    return Market(sqlite_api, unique, held_back=1).fitted()


def test_from_an_empty_server_to_a_backtest(visitor, tmp_path):
    with Server(f"sqlite:///{tmp_path}/treecast.db") as server:
        frame = Market(server.api).frame
        page = visitor.open(server)
        page.get_by_role("link", name="Upload a file").click()

        visitor.choose_file("target.csv", frame[["target"]].to_csv())
        page.get_by_label("Kind").select_option("return")
        expect(visitor.panel("target.csv")).to_contain_text("return, decimal")
        expect(visitor.panel("target.csv")).to_contain_text("420 new values")
        assert server.api.get("/series").json()["series"] == []
        visitor.press("Store 1 series")
        expect(page.get_by_text("Stored target.csv")).to_be_visible()
        visitor.choose_file("signals.csv", frame[["a", "b", "c"]].to_csv())
        visitor.press("Store 3 series")
        expect(visitor.panel("Stored series").get_by_role("link")).to_have_count(4)

        page.get_by_role("link", name="Define a model").click()
        page.get_by_role("textbox", name="Name").fill("My first")
        page.get_by_label("Horizons").fill("1, 5")
        for signal in "bc":
            page.get_by_role("checkbox", name=f"{signal} daily indicator").check()
        page.get_by_role("combobox", name="Step").select_option("change")
        visitor.press("Add signal")
        visitor.press("Save model")

        expect(visitor.panel("Forecast")).to_contain_text("Fresh")
        expect(page.locator("h1")).to_have_text("my_first")
        forecast = server.api.get("/forecast").json()
        expect(visitor.panel("Forecast")).to_contain_text(interval_of(forecast))
        expect(page.locator(".node text")).to_have_text(
            [re.compile("^(a_change_12|b|c|target)$")] * 4
        )
        expect(page.locator(".node.lit")).to_have_count(len(forecast["levels"]))
        for title in ("Fan", "Which signal led when"):
            expect(visitor.panel(title).get_by_role("img")).to_be_visible()

        page.get_by_role("link", name="Backtest").click()
        visitor.press("Run backtest")
        expect(visitor.panel("Verdict")).to_be_visible()
        result = server.api.get("/backtests").json()["backtests"][0]["results"][0]
        expect(visitor.panel("Verdict")).to_contain_text(result["reason"])
        expect(visitor.panel("Verdict")).to_contain_text(f"{result['coverage']:.1%}")
        scatters = visitor.panel("Forecast against outcome").get_by_role("img")
        expect(scatters).to_have_count(len(result["levels"]))
        for title in ("Coverage over time", "Residual lag plot", "Calibration"):
            expect(visitor.panel(title).get_by_role("img")).to_be_visible()
        with page.expect_download() as download:
            visitor.press("Download CSV")
        assert pd.read_csv(download.value.path())["horizon"].unique().tolist() == [1, 5]

        page.goto(f"{server.url}/#/model?id=my_first")
        page.get_by_role("link", name="Backtest").click()
        expect(visitor.panel("Verdict")).to_contain_text(result["reason"])
        page.close()


def test_it_asks_again_for_a_wrong_or_revoked_key_and_keeps_it_out_of_addresses(
    visitor, sqlite_server, unique
):
    made = sqlite_server.api.post("/keys", json={"name": unique("key"), "scope": "read"}).json()
    page = visitor.open(sqlite_server, "data", key="not-a-key")
    expect(page.get_by_role("dialog")).to_contain_text("unknown or has been revoked")
    visitor.give_key(made["key"])
    visitor.choose_file("new.csv", "date,new\n2020-01-01,1\n2020-01-02,2\n")
    expect(visitor.panel("new.csv").get_by_role("alert")).to_contain_text("scope write")
    assert page.evaluate("localStorage.length") == 0

    page.reload()
    visitor.settle()
    expect(page.get_by_role("dialog")).to_have_count(0)
    sqlite_server.api.delete(f"/keys/{made['id']}").raise_for_status()
    page.get_by_role("link", name="Models").click()
    expect(page.get_by_role("dialog")).to_contain_text("revoked")
    assert not any(made["key"] in url for url in [*visitor.requests, page.url])
    visitor.excuse("status of 401")
    visitor.excuse("status of 403")


def test_it_follows_new_data_and_stops_looking_fresh_in_an_outage(visitor, sqlite_server, market):
    page = visitor.open(sqlite_server, f"model?id={market.model}")
    expect(visitor.panel("Forecast")).to_contain_text(market.day(-2))
    market.post_next_day()
    expect(visitor.panel("Forecast")).to_contain_text(interval_of(market.forecast(wait=60)))
    expect(visitor.panel("Why it moved")).to_contain_text(f"Origin{market.day(-2)}{market.day(-1)}")
    expect(page.get_by_text("Fresh", exact=True)).to_be_visible()

    page.context.set_offline(True)
    expect(page.locator("#outage")).to_contain_text("Do not act on this page")
    expect(page.get_by_text("Fresh", exact=True)).to_be_hidden()
    page.context.set_offline(False)
    expect(page.get_by_text("Fresh", exact=True)).to_be_visible()
    visitor.excuse("ERR_INTERNET_DISCONNECTED")
    walks = [url for url in visitor.requests if "/diagnostics?" in url]
    assert 1 <= len(walks) <= 2, "one for each forecast, and none for a poll"


def test_a_stale_forecast_says_so_and_pages_fit_a_phone(visitor, sqlite_server, unique):
    def long_name(name):
        return unique(name + "_of_a_name_that_goes_on" * 5)

    market = Market(sqlite_server.api, long_name, end="2020-06-30").fitted()
    visitor.page.set_viewport_size({"width": 360, "height": 740})
    page = visitor.open(sqlite_server)
    page.get_by_label("Filter models").fill(market.model)
    expect(visitor.panel("Current forecasts").get_by_text("Stale")).to_have_count(2)
    page.get_by_role("link", name=market.model).click()
    expect(page.get_by_role("alert")).to_contain_text("Stale: do not act on this forecast")
    expect(page.get_by_role("alert")).to_contain_text("2020-06-30")

    model, target = market.model, market.target
    for address in (f"model?id={model}", f"define?id={model}", f"series?id={target}", "evidence"):
        page.goto(f"{sqlite_server.url}/#/{address}")
        expect(page.locator("h1")).to_contain_text(address.split("=")[-1], ignore_case=True)
        visitor.settle()
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_past_day_is_replayed_and_read_by_keyboard(visitor, sqlite_server, market):
    day = market.day(-30)
    page = visitor.open(sqlite_server, f"model?id={market.model}&horizon=5")
    page.get_by_label("Replay").fill(day)
    replayed = market.forecast(as_of=day, horizon=5)
    expect(page.get_by_text(f"Replay of {day}")).to_be_visible()
    expect(visitor.panel("Forecast")).to_contain_text(interval_of(replayed))
    outcome = np.prod(1 + market.frame[market.target].iloc[-29:-24]) - 1
    expect(visitor.panel("Fan")).to_contain_text(f"the return was {shown(outcome)}")

    visitor.panel("Fan").get_by_role("img").press("End")
    expect(visitor.panel("Fan").get_by_role("status")).to_contain_text(interval_of(replayed))
    page.keyboard.press("ArrowLeft")
    expect(visitor.panel("Fan").get_by_role("status")).to_contain_text("4 days ahead")
    page.go_back()
    expect(visitor.panel("Forecast")).to_contain_text(market.day(-2))

    visitor.settle()
    visitor.panel("Which signal led when").get_by_role("img").click()
    expect(page.get_by_text("Replay of")).to_be_visible()


def test_a_what_if_and_a_restore(visitor, sqlite_server, market):
    market.define(preset="paper").raise_for_status()
    signal = market.forecast(wait=60)["attachment"]
    page = visitor.open(sqlite_server, f"model?id={market.model}")
    page.get_by_label("Value").fill("-1000")
    visitor.press("Try it")
    body = {"model": market.model, "signals": {signal: -1000}}
    scenario = market.api.post("/forecast/scenario", json=body).json()
    row = visitor.panel("What if").get_by_role("row", name=f"{signal} at −1,000")
    expect(row).to_contain_text(interval_of(scenario))

    page.once("dialog", lambda question: question.accept())
    visitor.press("Restore")
    expect(page.get_by_text("calibrated preset · version 3")).to_be_visible()


def test_a_new_model_does_not_replace_one_of_its_name(visitor, sqlite_server, market):
    page = visitor.open(sqlite_server, "define")
    full_width = "".join(chr(ord(letter) + 0xFEE0) for letter in market.model.upper())
    page.get_by_role("textbox", name="Name").fill(full_width)
    visitor.press("Save model")
    expect(page.get_by_role("alert")).to_contain_text("already")
    assert market.api.get(f"/models/{market.model}").json()["version"] == 1


def test_a_long_overview_keeps_its_opened_rows_and_finds_the_stale(visitor, sqlite_server, market):
    stale = set()

    def multiply(route):
        answer = route.fetch().json()
        kind, field = ("models", "id") if "models" in answer else ("forecasts", "model")
        one = next(each for each in answer[kind] if each[field] == market.model)
        many = [one | {field: f"m{n}", "stale": n in stale} for n in range(150)]
        route.fulfill(json={kind: many, "next": None})

    visitor.page.route(re.compile(r"/(models|forecasts\?latest=true)$"), multiply)
    page = visitor.open(sqlite_server)
    listed = visitor.panel("Current forecasts").locator("tbody tr")
    visitor.press("Show more (50 left)")
    stale.add(140)
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.locator(".alarm")).to_have_text("1")
    assert listed.count() == 150
    page.get_by_label("Filter models").fill("stale")
    expect(listed).to_have_text([re.compile("^m140")])
    page.unroute_all(behavior="ignoreErrors")


def test_a_backtest_is_cancelled(visitor, sqlite_server, market):
    page = visitor.open(sqlite_server, "data")
    visitor.settle()
    slow = {"model": market.model, "shuffles": 200, "paper_protocol": True}
    # The second waits for the first, so it cannot end before the click.
    ids = [market.api.post("/backtests", json=slow).json()["id"] for _ in range(2)]
    try:
        page.goto(f"{sqlite_server.url}/#/evidence?backtest={ids[1]}")
        expect(page.get_by_role("progressbar")).to_be_visible()
        visitor.press("Cancel")
        expect(page.get_by_text("The backtest was cancelled")).to_be_visible()
    finally:
        market.api.delete(f"/backtests/{ids[0]}")
    assert market.api.get(f"/backtests/{ids[1]}").json()["status"] == "cancelled"


def test_a_refusal_points_at_its_parameter_and_a_revision_shows(visitor, sqlite_server, unique):
    series = unique("close")
    page = visitor.open(sqlite_server, "data")
    visitor.choose_file("close.csv", "Date,Close\n2020-01-02,10\n2020-01-03,11\n2020-01-06,12\n")
    expect(page.get_by_label("Series id")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_role("button", name="Store", exact=True)).to_be_disabled()
    page.get_by_label("Series id").fill(series)
    visitor.press("Store 1 series")
    expect(page.get_by_text("Stored close.csv")).to_be_visible()
    visitor.excuse("status of 422")

    revision = {"series": series, "date": "2020-01-03", "value": 11.5}
    sqlite_server.api.post("/observations", json={"observations": [revision]}).raise_for_status()
    page.get_by_label("Filter series").fill(series)
    page.get_by_role("link", name=series).click()
    expect(visitor.panel("Revisions").get_by_role("cell")).to_contain_text(
        ["2020-01-03", "11", "11.5"]
    )
    page.get_by_label("Kind").select_option("price")
    visitor.press("Save")
    expect(page.get_by_text("daily price")).to_be_visible()


def test_markup_in_names_stays_text(visitor, sqlite_server, market):
    page = visitor.open(sqlite_server, "data")
    visitor.choose_file(f"{MARKUP}.csv", f"date,{MARKUP}\n2020-01-02,1\n2020-01-03,2\n")
    expect(visitor.panel(f"{MARKUP}.csv").get_by_role("cell", name=MARKUP)).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)

    # The server lets no markup into an id, and the charts must not depend on that.
    def rename(route):
        answer = route.fetch()
        route.fulfill(response=answer, body=answer.text().replace(leader, MARKUP))

    leader = market.forecast()["attachment"]
    page.route(re.compile(r"/(forecast|tree|diagnostics)\b[^.]*$"), rename)
    page.goto(f"{sqlite_server.url}/#/model?id={market.model}")
    for title in ("Forecast", "Signal tree", "Levels", "Which signal led when"):
        expect(visitor.panel(title)).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")


def test_a_tree_of_100_signals_is_legible(visitor, sqlite_server, unique):
    market = Market(sqlite_server.api, unique, rows=120)
    market.signals = [unique(f"signal_{number}") for number in range(100)]
    walks = np.random.default_rng(0).normal(size=(120, 100)).cumsum(0)
    market.frame = market.frame.join(pd.DataFrame(walks, market.frame.index, market.signals))
    market.fitted(horizons=[1], settings={"window": 60})
    page = visitor.open(sqlite_server, f"model?id={market.model}")
    expect(page.locator(".node")).to_have_count(101)

    boxes = page.locator(".node text").evaluate_all(
        "labels => labels.map(label => label.getBoundingClientRect().toJSON())"
    )
    assert min(box["height"] for box in boxes) >= 12
    assert max(box["right"] for box in boxes) <= page.viewport_size["width"]
    for one, other in itertools.combinations(boxes, 2):
        assert (
            one["right"] <= other["left"]
            or other["right"] <= one["left"]
            or one["bottom"] <= other["top"]
            or other["bottom"] <= one["top"]
        )
