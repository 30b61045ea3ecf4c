"""Two server processes and a separate worker on one Postgres."""

import json
import re
import socket
import subprocess

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.answers import codes, refused
from tests.support.market import Market
from tests.support.server import TREECAST, Process, Server, environment, eventually
from treecast.store.database import Database

ANEW = {"Connection": "close"}  # so that requests spread over the processes


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def server(url):
    with Server(url, "--processes", "2", "--no-worker") as running:
        eventually(lambda: running.log.count("Application startup complete") == 2)
        running.api.headers.update(ANEW)
        yield running


def metric(api, name, **labels):
    families = text_string_to_metric_families(api.get("/metrics").text)
    samples = [sample for family in families for sample in family.samples if sample.name == name]
    return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def test_a_forecast_is_pending_until_a_separate_worker_publishes_it(url, server):
    api, market = server.api, Market(server.api, held_back=1).store()
    market.define()
    refused(market.get(wait=0.1), 503, "worker")
    assert metric(api, "treecast_queue_depth", lane="refresh") == 1

    with Process("worker", database_url=url) as worker:
        first = market.forecast(wait=60)
        assert worker.stop() == 0
    assert {market.forecast(wait=5)["id"] for _ in range(10)} == {first["id"]}
    assert metric(api, "treecast_refreshes_total", model="model") == 1
    assert metric(api, "treecast_refresh_seconds") > 0
    assert metric(api, "treecast_forecast_age_seconds") > 0

    market.post_next_day()
    eventually(lambda: all(codes(market.forecast()) == ["refresh_pending"] for _ in range(10)), 2)
    assert market.get(wait=0.1).headers["retry-after"] == "1"
    assert metric(api, "treecast_forecast_stale") == 1


def test_request_counts_add_up_over_the_processes(server):
    for _ in range(30):
        server.api.get("/series/absent")
    labels = {"route": "/series/{id}", "status": "404"}
    eventually(lambda: metric(server.api, "treecast_request_seconds_count", **labels) == 30, 5)


def test_a_late_feed_is_a_metric(server):
    server.api.post("/observations?frequency=daily", content="date,dead\n2020-01-02,1\n")
    assert metric(server.api, "treecast_feed_late", series="dead") == 1


def test_a_key_works_everywhere_at_once_and_is_revoked_everywhere(server):
    made = server.api.post("/keys", json={"name": "desk"}).json()
    reader = server.client(made["key"])

    def statuses():
        return {reader.get("/models", headers=ANEW).status_code for _ in range(12)}

    assert statuses() == {200}
    server.api.delete(f"/keys/{made['id']}")
    eventually(lambda: statuses() == {401}, 2)


def test_the_log_is_json_with_request_ids_and_no_key(server):
    mistaken = server.api.delete(f"/keys/{server.key}").headers["x-request-id"]
    answer = server.api.get(f"/models?key={server.key}")
    request_id = answer.headers["x-request-id"]
    eventually(lambda: request_id in server.log and mistaken in server.log)
    entries = [json.loads(line) for line in server.log.splitlines()]
    [entry] = [each for each in entries if each.get("request_id") == request_id]
    assert (entry["path"], entry["status"]) == ("/models", 422)
    assert server.key not in server.log
    assert not re.search(r"tc_\S{40}", server.log)


@pytest.mark.parametrize("command", [["worker"], ["serve", "--processes", "2"]], ids=" ".join)
def test_sqlite_says_what_needs_postgres(tmp_path, command):
    done = subprocess.run(
        [TREECAST, *command], env=environment(data_dir=tmp_path), capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "Postgres" in done.stderr


def test_postgres_is_told_to_notice_a_host_that_has_vanished(url):
    database = Database(url)
    for _ in range(2):  # The second is on the same connection, after a rollback.
        with database.read() as connection:
            assert connection.exec_driver_sql("SHOW tcp_keepalives_idle").scalar() == "10"
    database.close()


def test_a_killed_server_leaves_no_process_on_its_port(server):
    """The last test here, as it ends the server."""
    server.process.kill()

    def is_free():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", server.port)) != 0

    eventually(is_free, 10)
