import pytest

from tests.support.databases import migrated
from tests.support.observations import Store


@pytest.fixture(scope="module")
def shared_database(tmp_path_factory):
    with migrated(f"sqlite:///{tmp_path_factory.mktemp('ingest')}/treecast.db") as opened:
        yield opened


@pytest.fixture
def store(shared_database, monkeypatch, unique):
    """The rules run on arrays, so one database will do. It is noon on Wednesday 12 June 2024."""
    return Store(shared_database, monkeypatch, unique("x"))
