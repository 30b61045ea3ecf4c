from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import sqlalchemy as sa

from tests.support.observations import Store, counts
from treecast.contract.models import ModelDefinition
from treecast.errors import Conflict
from treecast.services.models import put_model
from treecast.services.series import changes
from treecast.store.database import Database
from treecast.store.migrations import migrate
from treecast.store.schema.base import metadata
from treecast.store.schema.models import models
from treecast.store.series import claim_series

PRICES = "date,a,b\n2020-01-02,1,2\n2020-01-03,3,4\n"


@pytest.fixture
def store(database, monkeypatch):
    store = Store(database, monkeypatch, "a")
    store.upload(PRICES, kind="price")
    return store


def contents(database):
    with database.read() as connection:
        return {name: connection.execute(t.select()).all() for name, t in metadata.tables.items()}


def test_a_failure_at_any_statement_stores_nothing(store, database, monkeypatch):
    put_model(database, "m", ModelDefinition(target="a", signals=[]))
    before, export = contents(database), store.export("a", "b")
    steps, failing = count(), None

    def step(*_):
        if next(steps) == failing:
            raise ConnectionError

    def append_batches(*arguments, real=changes.append_batches):
        real(*arguments)
        step()  # COPY passes SQLAlchemy by.

    monkeypatch.setattr(changes, "append_batches", append_batches)
    sa.event.listen(database.engine, "after_cursor_execute", step)
    sa.event.listen(database.engine, "commit", step)
    for position in count():
        steps, failing = count(), position
        try:
            reply = store.upload("date,a,c\n2020-01-03,5,6\n2020-01-06,7,8\n")
            break
        except ConnectionError:
            failing = None
        database.close()
        assert contents(database) == before
        assert store.export("a", "b") == export
    assert position >= 7
    assert counts(reply) == (3, 1, 0, 0)


def test_a_refusal_of_one_series_stores_no_other(store, database):
    before = contents(database)
    with pytest.raises(Conflict):
        store.upload("date,new,b\n2020-01-06,1,2\n2020-01-07,1,2\n", kind="indicator")
    assert contents(database) == before


def test_overlapping_uploads_neither_deadlock_nor_duplicate(store):
    names = ["a", "b", "b_1", "b.2", "c", "é"]

    def upload(turn):
        header = ",".join(names[turn % 6 :] + names[: turn % 6])
        days = [f"2021-03-{day:02}" + f",{day}" * 6 for day in range(1 + turn, 6 + turn)]
        return store.upload("\n".join([f"date,{header}", *days]))

    with ThreadPoolExecutor(6) as pool:
        replies = list(pool.map(upload, range(18)))
    assert sum(reply["inserted"] for reply in replies) == 6 * 22
    assert sum(reply["revised"] for reply in replies) == 0
    assert len(store.read(series=names, vintages="audit")) == 6 * 22 + 4


def test_uploads_to_different_series_do_not_wait_for_each_other(store, database):
    if not database.is_postgres:
        pytest.skip("SQLite has one writer at a time")
    with ThreadPoolExecutor(1) as pool, database.write() as connection:
        claim_series(connection, ["b"])
        assert pool.submit(store.send, {"2020-01-06": 5}).result(30)["inserted"] == 1


def test_a_change_refreshes_exactly_the_models_that_read_the_series(store, database):
    store.upload("date,c,unread\n2020-01-02,1,1\n2020-01-03,2,2\n")
    spread = {"name": "s", "series": "b", "steps": [{"op": "minus", "series": "c"}]}
    put_model(database, "of_a", ModelDefinition(target="a", signals=[]))
    put_model(database, "of_b_c", ModelDefinition(target="b", signals=[spread]))

    def refreshed(series_id, change):
        with database.read() as connection:
            before = set(connection.execute(sa.select(models.c.id, models.c.wanted)))
        store.id = series_id
        change()
        with database.read() as connection:
            after = set(connection.execute(sa.select(models.c.id, models.c.wanted)))
        return [row.id for row in after - before]

    assert refreshed("a", lambda: store.send({"2020-01-06": 5})) == ["of_a"]
    assert refreshed("c", lambda: store.send({"2020-01-03": 5})) == ["of_b_c"]
    assert refreshed("c", lambda: store.send({"2020-01-03": 6}, on_conflict="correct")) == [
        "of_b_c"
    ]
    assert refreshed("b", lambda: store.retract("2020-01-02")) == ["of_b_c"]
    assert refreshed("a", lambda: store.define(publication_lag_days=1)) == ["of_a"]
    assert refreshed("a", lambda: store.define(publication_lag_days=1)) == []
    assert refreshed("b", lambda: store.define(publication_lag_days=0)) == []
    assert refreshed("a", lambda: store.send({"2020-01-06": 5})) == []
    assert refreshed("a", lambda: store.send({"2020-01-07": 5}, dry_run=True)) == []
    assert refreshed("unread", lambda: store.send({"2020-01-06": 5})) == []


def test_an_export_carries_a_sqlite_store_elsewhere(database, monkeypatch, tmp_path):
    trial = Database(f"sqlite:///{tmp_path}/trial.db")
    migrate(trial)
    store = Store(trial, monkeypatch, "-gdp")
    store.send([("2020-01", 0.1 + 0.2), ("2020-02", 1e308), ("2020-03", -5e-324, "2020-04-03")])
    store.at("2024-06-13T01:02:03.456789Z").send({"2020-01": 7, "2024-04": 8})
    store.at("2024-06-14T00:00:00Z").send({"2020-02": 2}, on_conflict="correct")
    store.at("2024-06-15T00:00:00Z").retract("2020-03-01")
    store.send({"2024-05": 9}, available_at="2030-01-01")
    export, vintages, described = store.export(), store.read(vintages="all"), store.describe()
    assert counts(store.upload(export)) == (0, 0, 7, 0)

    store.database = database
    store.at("2024-06-16T00:00:00Z").define(frequency="monthly")
    store.upload(export)
    assert store.read(vintages="all") == vintages
    assert store.export() == export
    assert (store.describe().count, store.describe().last) == (described.count, described.last)
    trial.close()
