from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
import sqlalchemy as sa
from numpy.testing import assert_array_equal

from benchmarks.technique_findings import model_signal, plain_signal
from tests.support.panels import first_rows
from treecast.core.simulation.relations import INPUTS, relation_world
from treecast.services.panels.techniques import TECHNIQUES, add_model_signals
from treecast.store.database import database_now
from treecast.store.fits import prune_fits
from treecast.store.schema.fits import fits

SIGNALS = [plain_signal(technique, INPUTS) for technique in TECHNIQUES]


@pytest.fixture
def panel():
    """Its fits are due at rows 249, 501 and 753."""
    return relation_world("varma", 1, 800).panel


@pytest.fixture
def fitted(monkeypatch):
    """For each fit that is made, the rows that it learns from."""
    calls = []
    for technique in TECHNIQUES.values():

        def spy(self, history, fit=technique.fit):
            calls.append(history.known)
            return fit(self, history)

        monkeypatch.setattr(technique, "fit", spy)
    return calls


def count_kept(database):
    with database.read() as connection:
        return connection.scalar(sa.select(sa.func.count()).select_from(fits))


def test_a_new_row_refits_only_what_is_due_and_changes_no_digit(database, panel, fitted):
    fresh, _ = add_model_signals(None, panel, SIGNALS)
    assert fresh.names == (*INPUTS, *TECHNIQUES)
    for rows, due in [(752, [250, 502]), (753, []), (754, [754]), (755, []), (600, [])]:
        fitted.clear()
        kept, notices = add_model_signals(database, first_rows(panel, rows), SIGNALS)
        assert fitted == due * len(SIGNALS)
        assert_array_equal(kept.values, fresh.values[:rows])
        assert notices == []


def test_a_corrected_row_or_another_option_is_never_answered_by_an_old_fit(database, panel, fitted):
    signal = model_signal("kalman", inputs=INPUTS)
    add_model_signals(database, panel, [signal])
    panel.values[600, 0] += 1
    for changed, due in [
        (signal, [754]),
        (signal.model_copy(update={"name": "renamed"}), []),
        (signal.model_copy(update={"drift": 0.5}), [250, 502, 754]),
        (signal.model_copy(update={"window": 300}), [250, 300, 300]),
    ]:
        fitted.clear()
        kept, _ = add_model_signals(database, panel, [changed])
        assert fitted == due
        assert_array_equal(kept.values, add_model_signals(None, panel, [changed])[0].values)


def test_a_failed_fit_is_remembered_and_nothing_answers_in_its_name(database, panel, fitted):
    signals = [model_signal("neighbors", neighbors=100, window=60), model_signal("garch")]
    for _ in range(2):
        extended, notices = add_model_signals(database, panel, signals)
        assert np.isnan(extended.values[:, -2]).all()
        assert np.isfinite(extended.values[249:, -1]).all()
        assert [notice.code for notice in notices] == ["fit_failed"]
        assert "'neighbors' is left out" in notices[0].message
        assert f"{panel.dates[753]} failed: 100 neighbours" in notices[0].message
    assert len(fitted) == 6


def test_a_signal_comes_back_with_its_next_good_fit(panel):
    panel.values[:300] = 1
    extended, notices = add_model_signals(None, panel, [model_signal("varma", inputs=INPUTS)])
    assert_array_equal(np.isfinite(extended.values[:, -1]), np.arange(800) >= 501)
    assert [notice.code for notice in notices] == ["earlier_fit_failed"]
    assert "252 earlier rows" in notices[0].message


def test_only_unused_fits_are_pruned(database, panel, fitted):
    used, unused = model_signal("varma"), model_signal("kalman")
    add_model_signals(database, panel, [used, unused])
    before = count_kept(database)
    with database.write() as connection:
        connection.execute(fits.update().values(used_at=database_now(connection) - timedelta(100)))
    add_model_signals(database, panel, [used])
    with database.write() as connection:
        prune_fits(connection)
    assert count_kept(database) == before / 2
    fitted.clear()
    add_model_signals(database, panel, [used])
    assert fitted == []


def test_refreshes_that_share_fits_may_run_at_once(database, panel):
    signals = [model_signal("neighbors")]
    with ThreadPoolExecutor(4) as threads:
        found = list(threads.map(lambda _: add_model_signals(database, panel, signals), range(4)))
    for extended, _ in found:
        assert_array_equal(extended.values, found[0][0].values)
    assert count_kept(database) == 5
