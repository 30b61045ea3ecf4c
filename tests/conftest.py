import os
import uuid

import pytest
from hypothesis import HealthCheck, settings

from tests.support.databases import migrated, with_demo
from tests.support.postgres import Postgres, find_binaries
from tests.support.server import Server

settings.register_profile(
    "seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

BOTH = ["sqlite", "postgres"]


@pytest.fixture(scope="session")
def postgres():
    if find_binaries() is None:
        missing = pytest.fail if os.environ.get("CI") else pytest.skip
        missing("Postgres's server programs are not installed")
    with Postgres() as running:
        yield running


@pytest.fixture(params=BOTH)
def database_url(request, tmp_path):
    """Of an empty database with no schema."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/treecast.db"
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
def database(database_url):
    with migrated(database_url) as opened:
        yield opened


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('server')}/treecast.db") as running:
        yield running


@pytest.fixture(scope="session")
def postgres_server(postgres):
    with Server(postgres.new_database()) as running:
        yield running


@pytest.fixture(params=BOTH)
def server(request):
    """Shared with other tests, so name things with `unique`."""
    return request.getfixturevalue(f"{request.param}_server")


@pytest.fixture
def api(server):
    return server.api


@pytest.fixture
def sqlite_api(sqlite_server):
    return sqlite_server.api


@pytest.fixture
def unique():
    """`unique("spx")` is an id that no other test has, and the same one each time in this test."""
    prefix = f"t{uuid.uuid4().hex[:8]}"
    return lambda name: f"{prefix}_{name}"


@pytest.fixture(scope="session")
def demo_server(tmp_path_factory):
    """A server with keys that holds the demo's data and its model, fitted."""
    url = f"sqlite:///{tmp_path_factory.mktemp('demo')}/treecast.db"
    with Server(with_demo(url)) as running:
        running.api.get("/forecast", params={"model": "sp500", "wait": 60}).raise_for_status()
        yield running
