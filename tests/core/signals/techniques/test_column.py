from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.technique_findings import model_signal
from tests.support.panels import first_rows
from treecast.core.signals.techniques.column import WalkForward
from treecast.core.signals.techniques.schedule import Schedule
from treecast.core.simulation.relations import INPUTS, relation_world
from treecast.services.panels.techniques import TECHNIQUES, walk_forward

ROWS = 620
WITH_INPUTS = [technique for technique in TECHNIQUES if technique != "garch"]
SIGNALS = [
    *(model_signal(technique) for technique in TECHNIQUES),
    *(model_signal(technique, inputs=INPUTS) for technique in WITH_INPUTS),
    model_signal("arima", order=[3, 0, 0]),
    model_signal("arima", order=[0, 0, 2]),
    model_signal("arima", order=[1, 2, 1], window=100, refit_every=90),
    model_signal("varma", inputs=INPUTS, order=[2, 1]),
    model_signal("varma", inputs=INPUTS, order=[0, 1]),
    model_signal("kalman", inputs=INPUTS, drift=0.05),
    model_signal("garch", order=[2, 0], asymmetric=False),
    model_signal("garch", order=[2, 2]),
    model_signal("neighbors", dimension=5, neighbors=1),
    model_signal("neural", inputs=INPUTS, hidden=1),
]


def describe(signal):
    return "-".join(map(str, signal.model_dump(exclude_defaults=True, exclude={"name"}).values()))


def panel_of(technique="varma", rows=ROWS):
    return relation_world(technique, 1, rows, ic=0.5).panel


def column(panel, signal):
    return walk_forward(panel, signal).column({})


@pytest.mark.parametrize("signal", SIGNALS, ids=describe)
def test_no_later_row_changes_any_digit_of_an_earlier_cell(signal):
    panel = panel_of()
    panel.values[:30, 0] = panel.values[300:340, 1] = np.nan
    whole = column(panel, signal).values
    assert np.isfinite(whole[249:]).all()

    @settings(max_examples=6)
    @given(st.sampled_from([250, 251, 501, 502, 503]) | st.integers(1, ROWS))
    def check(kept):
        random = np.random.default_rng(kept)
        noisy = replace(panel, returns=panel.returns.copy(), values=panel.values.copy())
        noisy.returns[kept:] = 0.1 * random.standard_normal(ROWS - kept)
        noisy.values[kept:] = 100 * random.standard_normal((ROWS - kept, len(INPUTS)))
        assert_array_equal(column(noisy, signal).values[:kept], whole[:kept])
        assert_array_equal(column(first_rows(panel, kept), signal).values, whole[:kept])

    check()


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_fits_kept_from_fewer_rows_give_the_same_column_as_none(technique):
    panel = panel_of()
    signal = model_signal(technique, inputs=() if technique == "garch" else INPUTS)
    fits = {}
    for rows in (250, 251, 500, 501, 502, 503, ROWS):
        kept = walk_forward(first_rows(panel, rows), signal).column(fits)
    assert_array_equal(kept.values, column(panel, signal).values)


@pytest.mark.parametrize("technique", WITH_INPUTS)
@pytest.mark.parametrize(("factor", "shift"), [(1e9, 0), (1e-200, 0), (1e300, 0), (1, 1e9)])
def test_the_unit_and_origin_of_an_input_do_not_matter(technique, factor, shift):
    panel, signal = panel_of(), model_signal(technique, inputs=INPUTS)
    moved = replace(panel, values=panel.values * factor + shift)
    assert_allclose(column(moved, signal).values, column(panel, signal).values, atol=1e-5)


@pytest.mark.parametrize("technique", WITH_INPUTS)
def test_the_order_of_inputs_does_not_matter(technique):
    one, other = (model_signal(technique, inputs=names) for names in (INPUTS, INPUTS[::-1]))
    assert_array_equal(column(panel_of(), one).values, column(panel_of(), other).values)


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_a_monthly_target_has_a_column_from_its_third_year(technique):
    panel = replace(panel_of(rows=100), frequency="monthly")
    values = column(panel, model_signal(technique, inputs=() if technique == "garch" else INPUTS))
    assert_array_equal(np.isfinite(values.values), np.arange(100) >= 35)


@pytest.mark.parametrize("technique", ["arima", "varma", "kalman", "neural"])
def test_inputs_that_are_late_constant_or_twins_leave_the_others_their_history(technique):
    world = relation_world("varma", 1, 1200, ic=0.5)
    leader, late, _ = world.panel.values.T
    late[:700] = np.nan
    values = np.column_stack([leader, leader, late, np.ones(1200)])
    panel = replace(
        world.panel, names=tuple("abcd"), values=values, stopped=np.zeros(values.shape, bool)
    )
    found = column(panel, model_signal(technique, inputs=panel.names)).values
    assert np.corrcoef(found[249:], world.truth[249:])[0, 1] > 0.8


def test_the_schedule_starts_with_the_input_and_rows_without_one_have_no_cell():
    panel = panel_of()
    panel.values[:100] = panel.values[400:410] = np.nan
    panel.stopped[600:] = True
    found = np.isfinite(column(panel, model_signal("kalman", inputs=INPUTS)).values)
    assert_array_equal(np.flatnonzero(found), np.r_[349:400, 410:600])


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_a_failed_fit_empties_its_own_stretch_alone(technique):
    panel = panel_of(rows=800)
    panel.returns[400:502] = 0.001
    found = column(panel, model_signal(technique, window=100))
    assert_array_equal(np.flatnonzero(np.isfinite(found.values)), np.r_[249:501, 753:800])
    assert [failure.reason for failure in found.failures] == ["the target's returns are constant"]


@dataclass(frozen=True)
class Singular:
    def fit(self, history):
        return np.linalg.inv(np.zeros((2, 2)))


@dataclass(frozen=True)
class Diverging:
    def fit(self, history):
        return np.array([np.inf])


@pytest.mark.parametrize(
    ("technique", "reason"),
    [(Singular(), "Singular matrix"), (Diverging(), "its parameters are not finite")],
)
def test_a_library_that_raises_or_diverges_is_a_failed_fit(technique, reason):
    panel = panel_of(rows=300)
    found = WalkForward(technique, Schedule("daily", 2500), panel.returns, panel.values).column({})
    assert np.isnan(found.values).all()
    assert [failure.reason for failure in found.failures] == [reason]


def test_the_seed_decides_a_network():
    first, again, other = (
        column(panel_of(), model_signal("neural", inputs=INPUTS, seed=seed)).values[249:]
        for seed in (1, 1, 2)
    )
    assert_array_equal(first, again)
    assert (first != other).any()


def test_the_number_of_fits_is_bounded_however_often_they_are_asked_for():
    walk = walk_forward(panel_of(rows=100_000), model_signal("arima", refit_every=1))
    assert len(walk.stretches) < 700
