import resource
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
import pandas as pd
import psutil
import pytest

from tests.support.answers import codes, refused
from tests.support.market import Market
from tests.support.postgres import Postgres
from tests.support.server import Server, eventually

MEBIBYTE = 2**20


@pytest.fixture(scope="module")
def own(postgres):
    """A Postgres that may be stopped, and a server on it."""
    with Postgres() as database, Server(database.new_database()) as server:
        yield database, server


def test_through_an_outage_the_last_forecast_is_served_stale_and_all_recovers(own):
    database, server = own
    api, market = server.api, Market(server.api, held_back=1).fitted()
    fresh = market.forecast()

    database.stop()
    eventually(lambda: market.forecast()["stale"], 10)
    kept = market.forecast()
    assert (kept["id"], codes(kept)) == (fresh["id"], ["database_unreachable"])
    for answer in (market.post("a", -1, 1), market.get(wait=1), api.get("/health/ready")):
        refused(answer, 503, "database")
        assert "retry-after" in answer.headers
    assert api.get("/health/live").status_code == 200
    assert "treecast_database_up 0" in api.get("/metrics").text

    database.start()
    eventually(lambda: market.forecast() == fresh)
    market.post_next_day()
    assert market.forecast(wait=60)["origin"] == market.day(-1)


def test_nothing_hangs_on_a_frozen_database(own):
    database, server = own
    api, market = server.api, Market(server.api, "frozen_{}".format, held_back=1).fitted()
    with ThreadPoolExecutor(8) as threads, database.frozen():
        asked = [
            threads.submit(api.get, "/health/ready"),
            threads.submit(api.get, "/models"),
            threads.submit(market.get, wait=1),
            threads.submit(market.get, as_of=market.day(-5)),
        ]
        stranger = threads.submit(server.client("unknown").get, "/models")
        for answer in asked:
            refused(answer.result(20), 503, "database")
        refused(stranger.result(20), 401)
        assert codes(market.forecast()) == ["database_unreachable"]
        assert "treecast_database_up 0" in api.get("/metrics").text
        refused(market.post(market.target, -1, 0.01), 503, "database")
    eventually(lambda: not market.forecast()["stale"])
    assert market.forecast(wait=60)["origin"] == market.day(-2)


def fill(api, name, rows):
    """Uploads until the store is full, checks that nothing was lost, and gives the refused body."""
    days = pd.date_range(end="2020-12-31", periods=rows, name="date")
    for number in range(60):
        series = [f"{name}{number}_a", f"{name}{number}_b"]
        values = np.random.default_rng(number).normal(size=(rows, 2))
        body = pd.DataFrame(values, days, series).to_csv()
        if not (answer := api.post("/observations", content=body)).is_success:
            break
    refused(answer, 503)
    listed = eventually(lambda: api.get("/series").json().get("series"))
    assert [each["count"] for each in listed if each["id"].startswith(name)] == [rows] * 2 * number
    return body


def test_a_full_postgres_refuses_whole_uploads_until_there_is_room(own):
    database, server = own
    database.stop("fast")
    database.start(largest_file=2 * MEBIBYTE)
    eventually(lambda: server.api.get("/health/ready").is_success)
    body = fill(server.api, "full", 10_000)
    database.stop()
    database.start()
    assert server.api.post("/observations", content=body).json()["inserted"] == 20_000


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux")
def test_a_full_sqlite_refuses_whole_uploads_until_there_is_room(tmp_path):
    with Server(f"sqlite:///{tmp_path}/full.db", "--no-worker") as server:
        process = psutil.Process(server.process.pid)
        process.rlimit(resource.RLIMIT_FSIZE, (MEBIBYTE, resource.RLIM_INFINITY))
        body = fill(server.api, "full", 2000)
        refused(server.api.post("/observations", content=body * 50), 503, "cannot hold")
        for each in (process, *process.children(recursive=True)):
            each.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
        assert server.api.post("/observations", content=body).json()["inserted"] == 4000


def test_sigterm_finishes_requests_ends_streams_and_leaves_no_process(database_url):
    with Server(database_url) as server, ThreadPoolExecutor() as threads:
        market = Market(server.api).fitted()
        family = psutil.Process(server.process.pid).children(recursive=True)

        begun, stopping = Event(), Event()

        def slowly():
            yield b"date,late_comer\n2020-01-01,1\n"
            begun.set()
            stopping.wait(60)
            time.sleep(0.5)  # The server stops listening just after its streams end.
            yield b"2020-01-02,2\n2020-01-03,3\n"

        upload = threads.submit(server.api.post, "/observations", content=slowly())
        assert begun.wait(60)
        with server.api.stream("GET", f"/forecast/stream?model={market.model}") as stream:
            server.process.terminate()
            stream.read()
        stopping.set()
        assert server.process.wait(40) == 0
        assert upload.result().json()["inserted"] == 3
        assert '"level":"error"' not in server.log
        assert "Warning" not in server.log
        alive = psutil.wait_procs(family, timeout=2)[1]
        assert {each.status() for each in alive} <= {psutil.STATUS_ZOMBIE}
