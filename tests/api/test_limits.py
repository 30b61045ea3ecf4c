"""A server with small limits and no worker, so that work stays queued."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.answers import refused
from tests.support.market import Market
from tests.support.server import Server, eventually
from treecast.store.database import Database

ORIGIN = "https://desk.example"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(
        f"sqlite:///{tmp_path_factory.mktemp('limits')}/treecast.db",
        "--no-worker",
        max_body_bytes=100_000,
        max_json_bytes=10_000,
        max_queued_jobs=2,
        max_streams=1,
        max_replays_per_key=1,
        cors_origins=f"{ORIGIN}, https://other.example",
    ) as running:
        Market(running.api).store().define().raise_for_status()
        yield running


@pytest.mark.parametrize(
    ("route", "size"),
    [("POST /observations", 100_001), ("PUT /models/big", 10_001), ("POST /scores", 10_001)],
)
def test_a_body_over_the_limit_is_refused_whether_or_not_it_is_declared(server, route, size):
    for content in (b" " * size, iter([b" " * (size - 1), b" "])):
        refused(server.api.request(*route.split(), content=content), 413, f"{size - 1:,}")


@pytest.mark.parametrize(("key", "status"), [(True, b"413"), (False, b"401")])
def test_a_refusal_does_not_wait_for_the_body(server, key, status):
    head = f"POST /observations HTTP/1.1\r\nHost: x\r\nContent-Length: {10**12}\r\n"
    head += f"Authorization: Bearer {server.key}\r\n" * key
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as connection:
        connection.sendall(f"{head}\r\n".encode())
        assert connection.recv(100).split()[1] == status


def test_queued_jobs_are_limited(server):
    def start():
        return server.api.post("/backtests", json={"model": "model"})

    first, _ = start(), start()
    refused(start(), 429, "2 jobs")
    assert server.api.delete(f"/backtests/{first.json()['id']}").status_code == 204
    assert start().status_code == 202


def test_open_streams_are_limited(server):
    def opens():
        with server.api.stream("GET", "/forecast/stream") as stream:
            return stream.status_code == 200

    with server.api.stream("GET", "/forecast/stream"):
        refused(server.api.get("/forecast/stream"), 429, "streams")
    eventually(opens, 10)


def test_replays_are_limited_per_key(server):
    other = server.client(server.api.post("/keys", json={"name": "other"}).json()["key"])
    with ThreadPoolExecutor() as threads:
        clients = [server.api, server.api, other]
        answers = list(threads.map(lambda api: api.get("/forecast?as_of=2100-01-01"), clients))
    assert sorted(answer.status_code for answer in answers[:2]) == [200, 429]
    assert answers[2].status_code == 200


def test_writers_that_wait_for_a_lock_hold_up_no_reader(server):
    database = Database(server.settings["database_url"])
    with ThreadPoolExecutor(20) as threads, database.write():
        writes = [threads.submit(server.api.put, f"/series/w{n}", json={}) for n in range(20)]
        time.sleep(0.5)
        for path in ("/health/ready", "/models"):
            assert server.api.get(path, timeout=10).status_code == 200
    assert {write.result().status_code for write in writes} == {201}
    database.close()


def test_cors_admits_the_configured_origins_alone(server):
    def allowed(origin):
        asking = {"Origin": origin, "Access-Control-Request-Method": "GET"}
        return server.api.options("/forecast", headers=asking).is_success

    assert allowed(ORIGIN)
    assert not allowed("https://evil.example")
