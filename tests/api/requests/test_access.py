import re
import subprocess

import pytest

from tests.support.answers import refused
from tests.support.server import TREECAST, Server, environment, eventually
from treecast.store.database import Database

OPEN = {"/health/live", "/health/ready"}
STORE_NOTHING = {"/forecast/scenario", "/scores", "/alphas", "/alphas/general", "/alphas/estimate"}
SCOPES = ["read", "write", "admin"]


def needed(method, path):
    if path.startswith("/keys"):
        return "admin"
    return "read" if method == "get" or path in STORE_NOTHING else "write"


def test_every_route_refuses_a_missing_key_and_too_small_a_scope(server):
    keys = [server.api.post("/keys", json={"name": s, "scope": s}).json()["key"] for s in SCOPES]
    nobody, stranger = server.client(), server.client("tc_guess")
    paths = nobody.get("/openapi.json").json()["paths"]
    assert paths.keys() > OPEN | STORE_NOTHING | {"/forecast", "/metrics", "/keys/{id}"}
    holders = [server.client(key) for key in keys]
    for path in paths.keys() - OPEN:
        for method in paths[path]:
            # The unknown parameter stops an admitted request before it does anything.
            url = re.sub(r"{\w+}", "1", path) + "?unknown=1"
            refused(nobody.request(method, url), 401, "Authorization")
            refused(stranger.request(method, url), 401, "unknown")
            rank = SCOPES.index(needed(method, path))
            statuses = [holder.request(method, url).status_code for holder in holders]
            assert statuses == [403] * rank + [422] * (3 - rank), (method, path)
    for path in (*OPEN, "/docs"):
        assert nobody.get(path).status_code == 200


def test_a_forecast_served_from_memory_still_needs_its_key(demo_server):
    made = demo_server.api.post("/keys", json={"name": "poller"}).json()
    poller, url = demo_server.client(made["key"]), "/forecast?model=sp500"
    assert poller.get(url).content == poller.get(url).content
    refused(demo_server.client().get(url), 401)
    demo_server.api.delete(f"/keys/{made['id']}")
    refused(poller.get(url), 401, "revoked")


def test_only_a_keys_digest_is_stored(server):
    made = server.api.post("/keys", json={"name": "secret"}).json()
    with Database(server.settings["database_url"]).read() as connection:
        stored = str(connection.exec_driver_sql("SELECT * FROM keys").all())
    listed = server.api.get("/keys").text
    assert made["id"] in stored
    assert made["id"] in listed
    assert made["key"][3:] not in stored + listed + server.log


def test_a_first_key_is_printed_once_and_keys_are_managed_on_the_database(tmp_path):
    def keys(*arguments):
        command, settings = [TREECAST, "keys", *arguments], environment(data_dir=tmp_path)
        return subprocess.run(command, env=settings, capture_output=True, text=True, check=True)

    with Server("", "--no-worker", api_key="", data_dir=tmp_path) as server:
        [first] = re.findall(r"tc_\S+", server.log)
        assert server.client(first).get("/keys").status_code == 200

        made = keys("create", "grafana")
        reader = server.client(made.stdout.strip())
        assert [reader.get(path).status_code for path in ("/models", "/keys")] == [200, 403]
        keys("revoke", keys("list").stdout.splitlines()[-1].split()[0])
        eventually(lambda: reader.get("/models").status_code == 401, 2)

        server.stop()
        server.start()
        assert re.findall(r"tc_\S+", server.log) == [first]


def test_cors_is_off_by_default(sqlite_api):
    answer = sqlite_api.get("/models", headers={"Origin": "https://desk.example"})
    assert "access-control-allow-origin" not in answer.headers


class TestTheDemo:
    @pytest.fixture(scope="class")
    @classmethod
    def demo(cls):
        with Server("", command="demo") as server:
            yield server

    def test_it_serves_a_forecast_without_a_key_and_says_why_it_is_stale(self, demo):
        forecast = demo.client().get("/forecast").json()
        assert (forecast["origin"], forecast["stale"]) == ("2018-12-31", True)
        assert "ends in 2018" in demo.log
        assert demo.url in demo.log

    @pytest.mark.parametrize("host", ["evil.example", "localhost.evil.example", "a@localhost", "["])
    def test_it_answers_only_to_loopback_names(self, demo, host):
        assert demo.api.get("/forecast", headers={"Host": "localhost:1"}).status_code == 200
        refused(demo.api.get("/forecast", headers={"Host": host}), 403, "localhost")

    @pytest.mark.parametrize("origin", ["https://evil.example", "null", "http://127.0.0.1:1"])
    def test_it_refuses_another_origins_write(self, demo, origin):
        def put(origin):
            return demo.api.put("/series/mine", json={}, headers={"Origin": origin})

        refused(put(origin), 403, "origin")
        assert put(demo.url).is_success
