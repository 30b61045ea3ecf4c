"""Each process caches logs, and no history of the database may make it answer wrongly."""

from datetime import UTC, datetime

import numpy as np
import pytest
import sqlalchemy as sa

from tests.support.observations import Store
from treecast.core.observations.log import Timing, new_entries
from treecast.services.series.changes import change_of, save_changes
from treecast.services.series.defining import delete_series
from treecast.store.log_cache import Cached, LogCache
from treecast.store.observations import read_histories, read_logs
from treecast.store.schema.data import data_versions, observations, series
from treecast.store.series import claim_series


@pytest.fixture
def store(database, monkeypatch):
    store = Store(database, monkeypatch)
    store.send({"2020-01": 1})
    assert held(database) == [1]
    return store


def values(connection):
    return read_histories(connection, ["x", "unknown"])["x"].values.tolist()


def held(database):
    with database.read() as connection:
        return values(connection)


def test_a_warm_read_fetches_only_new_batches(store, database):
    store.send({"2020-02": 2})
    fetched = []

    @sa.event.listens_for(database.engine, "before_cursor_execute")
    def note(_connection, _cursor, statement, parameters, *_):
        if "FROM observations" in statement:
            fetched.append(list(parameters.values() if database.is_postgres else parameters))

    assert held(database) == held(database) == [1, 2]
    assert fetched == [[1]]  # the version after which it read


def test_what_was_read_in_a_rolled_back_transaction_is_forgotten(store, database):
    with database.write() as connection:
        stored = claim_series(connection, ["x"])["x"]
        date, now = np.array(["2020-02-29"], "datetime64[D]"), np.datetime64("2024-01-01")
        entries = new_entries(date, 2, now, Timing.STATED)
        change = change_of(stored, read_logs(connection, [stored])["x"], entries)
        save_changes(connection, [change], datetime.now(UTC))
        assert values(connection) == [1, 2]
        connection.rollback()
    store.send({"2020-03": 3})
    assert held(database) == [1, 3]


def test_a_series_made_anew_has_nothing_of_the_old(store, database):
    delete_series(database, "x")
    store.define(frequency="monthly")
    assert held(database) == []
    store.send({"2020-02": 2})
    assert held(database) == [2]


def test_an_older_snapshot_stays_old(store, database):
    with database.read() as older:
        assert values(older) == [1]
        store.send({"2020-02": 2})
        assert held(database) == [1, 2]
        assert values(older) == [1]
    assert held(database) == [1, 2]


def test_a_restored_database_may_reuse_versions(store, database):
    tables = [series, data_versions, observations]
    with database.read() as connection:
        backup = [connection.execute(table.select()).mappings().all() for table in tables]
    store.send({"2020-02": 2})
    assert held(database) == [1, 2]
    with database.write() as connection:
        for table, rows in zip(tables, backup, strict=True):
            connection.execute(table.delete())
            connection.execute(table.insert(), [dict(row) for row in rows])
        if database.is_postgres:
            connection.exec_driver_sql("SELECT setval('data_versions_version_seq', 1)")
    with pytest.MonkeyPatch.context() as another_process:
        another_process.setattr("treecast.store.observations._cache", LogCache())
        assert store.send({"2020-02": 20})["version"] == 2
        store.send({"2020-03": 30})
    assert held(database) == [1, 20, 30]


def test_the_cache_drops_the_logs_used_longest_ago():
    log = new_entries(np.zeros(1000, "datetime64[D]"), 1, np.datetime64(0, "us"), Timing.STATED)
    cache = LogCache(max_bytes=int(2.5 * log.nbytes))
    for name in "aabac":
        cache.put(name, Cached(log, 1, 1))
    assert [cache.get(name).stamp for name in "abc"] == [1, 0, 1]
