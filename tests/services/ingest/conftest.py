import pytest

from tests.support.observations import Store
from treecast.store.database import Database
from treecast.store.migrations import migrate


@pytest.fixture(scope="module")
def shared_database(tmp_path_factory):
    opened = Database(f"sqlite:///{tmp_path_factory.mktemp('ingest')}/treecast.db")
    migrate(opened)
    yield opened
    opened.close()


@pytest.fixture
def store(shared_database, monkeypatch, unique):
    """The rules run on arrays, so one database will do. It is noon on Wednesday 12 June 2024."""
    return Store(shared_database, monkeypatch, unique("x"))
