"""The refresh's rules, with its steps interleaved by hand on a real database."""

import json
import time
from datetime import timedelta

import pytest

from tests.support.market import Market
from treecast.contract.models import ModelDefinition
from treecast.contract.observations import UploadQuery
from treecast.contract.record import RecordQuery
from treecast.errors import Unavailable
from treecast.services import fitting, models
from treecast.services.forecasts import refresh, rows
from treecast.services.forecasts.states import load_states
from treecast.services.ingest.uploads import ingest
from treecast.services.upkeep import reconcile
from treecast.store import models as store


@pytest.fixture
def model(database):
    frame = Market(api=None).frame
    for columns, kind in ((["target"], "return"), (["a", "b", "c"], "indicator")):
        ingest(database, frame[columns].to_csv().encode(), "text/csv", UploadQuery(kind=kind))
    return put(database)


def put(database, **fields):
    definition = ModelDefinition(target="target", signals=["a"], **{"horizons": [1], **fields})
    return models.put_model(database, "m", definition)[0]


def state(database):
    return load_states(database, None, {}).get("m")


def touch(database):
    with database.write() as connection:
        store.mark_readers(connection, ["a"])


def during_the_next_fit(monkeypatch, action):
    real = refresh.fit

    def fit(*arguments):
        monkeypatch.setattr(refresh, "fit", real)
        result = real(*arguments)
        action()
        return result

    monkeypatch.setattr(refresh, "fit", fit)


def queued(database):
    with database.read() as connection:
        return connection.exec_driver_sql("SELECT count(*) FROM procrastinate_jobs").scalar_one()


def test_a_burst_is_one_queued_refresh(database, model):
    for _ in range(20):
        touch(database)
    if database.is_postgres:
        assert queued(database) == 1
    refresh.refresh_model(database, "m")
    assert state(database).published == state(database).wanted == 21
    assert reconcile(database) == {}


def test_a_change_during_a_fit_is_not_missed(database, model, monkeypatch):
    during_the_next_fit(monkeypatch, lambda: touch(database))
    refresh.refresh_model(database, "m")
    assert (state(database).published, state(database).wanted) == (1, 2)
    if database.is_postgres:
        assert queued(database) == 2
    assert reconcile(database)["refresh"] == ["m"]


def test_an_older_result_never_replaces_a_newer_one(database, model, monkeypatch):
    def overtake():
        touch(database)
        refresh.refresh_model(database, "m")

    during_the_next_fit(monkeypatch, overtake)
    refresh.refresh_model(database, "m")
    assert (state(database).published, state(database).settled) == (2, 2)


def test_the_result_of_a_deleted_definition_is_dropped(database, model, monkeypatch):
    def replace():
        models.delete_model(database, "m")
        put(database, horizons=[2])

    during_the_next_fit(monkeypatch, replace)
    refresh.refresh_model(database, "m")
    assert state(database).publication is None


@pytest.mark.parametrize("fault", [ZeroDivisionError, SystemExit], ids=["error", "death"])
def test_a_model_that_always_fails_is_given_up_on_until_it_changes(
    database, model, monkeypatch, fault
):
    fits = []

    def fail(*_):
        fits.append(1)
        raise fault

    with monkeypatch.context() as broken:
        broken.setattr(refresh, "fit", fail)
        broken.setattr(refresh, "RETRY_SECONDS", [0])
        for _ in range(refresh.MAX_ATTEMPTS):
            assert reconcile(database)["refresh"] == ["m"]
            with pytest.raises(fault):
                refresh.refresh_model(database, "m")
        refresh.refresh_model(database, "m")
    assert (len(fits), reconcile(database)) == (refresh.MAX_ATTEMPTS, {})
    shown = models.get_model(database, "m")
    assert (shown.status, shown.error.code) == ("failed", "crashed")

    touch(database)
    refresh.refresh_model(database, "m")
    assert models.get_model(database, "m").status == "ready"


def test_a_refresh_waits_for_the_end_of_a_burst(database, model, monkeypatch):
    monkeypatch.setattr(store, "QUIET", timedelta(seconds=30))
    monkeypatch.setattr(store, "MAX_HOLD", timedelta(seconds=300))
    touch(database)
    touch(database)

    def pause(seconds):
        assert 0 < seconds <= 30
        raise InterruptedError

    monkeypatch.setattr(time, "sleep", pause)
    with pytest.raises(InterruptedError):
        refresh.refresh_model(database, "m")

    monkeypatch.setattr(store, "MAX_HOLD", timedelta(0))
    touch(database)
    refresh.refresh_model(database, "m")
    assert state(database).published == 4


def test_the_same_definition_again_retries_a_model_that_was_given_up_on(
    database, model, monkeypatch
):
    with monkeypatch.context() as broken:
        broken.setattr(refresh, "MAX_ATTEMPTS", 0)
        refresh.refresh_model(database, "m")
    assert (models.get_model(database, "m").status, reconcile(database)) == ("failed", {})
    assert put(database).version == 1
    refresh.refresh_model(database, "m")
    assert (put(database).status, reconcile(database)) == ("ready", {})


def test_a_refresh_outlasts_a_full_disk(database, model, monkeypatch):
    def refuse(*_):
        raise Unavailable("The disk is full.")

    monkeypatch.setattr(refresh, "RETRY_SECONDS", [0])
    with monkeypatch.context() as full:
        full.setattr(refresh.forecasts, "publish", refuse)
        for _ in range(refresh.MAX_ATTEMPTS + 1):
            with pytest.raises(Unavailable):
                refresh.refresh_model(database, "m")
    refresh.refresh_model(database, "m")
    assert models.get_model(database, "m").status == "ready"


def test_the_record_has_the_same_fields_on_every_page_and_in_every_batch(
    database, model, monkeypatch
):
    refresh.refresh_model(database, "m")
    put(database, settings={"max_levels": 6})
    refresh.refresh_model(database, "m")
    whole = rows.list_forecasts(database, RecordQuery(format="csv"))
    monkeypatch.setattr(rows, "CSV_BATCH", 1)
    assert rows.list_forecasts(database, RecordQuery(format="csv")) == whole
    header, *lines = whole.decode().splitlines()
    [first] = json.loads(rows.list_forecasts(database, RecordQuery(limit=1)))["forecasts"]
    assert (list(first), len(lines)) == (header.split(","), 2)
    assert first["level_5_upper"] == first["level_0_upper"]


def test_a_replay_keeps_to_the_version_that_its_request_saw(database, model):
    put(database, horizons=[2])
    replayed = fitting.replay(database, "m", model.version, None).reply(1, 0.9, [], [])
    assert (replayed.model_version, replayed.horizon) == (1, 1)
