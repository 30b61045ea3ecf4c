"""What holds for both presets."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.panels import first_rows, ragged_panel, random_panel, with_columns, with_signal
from treecast.core.forecasting.forecast import Forecast
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk

HORIZONS = [1, 5, 21]
PANEL = random_panel(0)


@pytest.fixture(params=["calibrated", "paper"])
def settings(request):
    return WalkSettings(request.param, window=60)


def numbers(panel, settings, **options):
    """Every forecast of a walk, in one array."""
    steps = walk(panel, settings, [1, 5], detail=True, **options).steps.values()
    names = "estimate", "lower", "upper", "level_estimate", "level_lower", "level_upper"
    return np.concatenate([getattr(each, name).ravel() for each in steps for name in names])


def reasons(panel, settings):
    forecast = walk(panel, settings, [1]).forecast
    warned = [message for code, message in forecast.warnings if code == "signal_excluded"]
    for left, message in zip(forecast.tree.excluded, warned, strict=True):
        assert f"'{left.signal}'" in message
    return {left.signal: left.reason for left in forecast.tree.excluded}


@pytest.mark.parametrize("coverage", [0.6, 0.9, 0.98])
def test_a_backtest_row_is_the_forecast_published_on_that_day(settings, coverage):
    panel, quantiles = ragged_panel(1), [0.975, 0.5, 0.123]
    steps = walk(
        panel, settings, HORIZONS, coverage=coverage, detail=True, quantiles=quantiles
    ).steps
    for row in (249, 250, 251, 300, 333, 399):
        published = walk(first_rows(panel, row + 1), settings, HORIZONS).forecast.to_bytes()
        for horizon, made in steps.items():
            summary = Forecast.from_bytes(published).summary(horizon, coverage, quantiles)
            at = row - made.rows[0]
            levels = [(level.estimate, level.lower, level.upper) for level in summary.levels]
            levels += levels[-1:] * (settings.max_levels - len(levels))
            assert summary.attachment == panel.names[made.attachment[at]]
            for found, expected in [
                ((summary.estimate, summary.alpha.naive), (made.estimate[at], made.naive[at])),
                (
                    (summary.interval.lower, summary.interval.upper),
                    (made.lower[at], made.upper[at]),
                ),
                ([summary.quantiles[probability] for probability in quantiles], made.quantiles[at]),
                (
                    np.transpose(levels),
                    [made.level_estimate[at], made.level_lower[at], made.level_upper[at]],
                ),
            ]:
                np.testing.assert_allclose(found, expected, rtol=0, atol=1e-13)


@pytest.mark.parametrize("origin", [249, 250, 299, 300, 377])
def test_later_data_changes_no_earlier_forecast_at_all(settings, origin):
    panel, other = ragged_panel(2), ragged_panel(3)
    altered = replace(
        panel,
        returns=np.append(panel.returns[: origin + 1], 9 * other.returns[origin + 1 :]),
        values=np.vstack([panel.values[: origin + 1], 1e3 * other.values[origin + 1 :, ::-1]]),
    )
    before, after = (walk(each, settings, HORIZONS, detail=True).steps for each in (panel, altered))
    for horizon, steps in before.items():
        early = steps.rows <= origin
        for name in ("naive", "estimate", "lower", "upper", "attachment", "level_lower"):
            found, expected = getattr(after[horizon], name), getattr(steps, name)
            np.testing.assert_array_equal(found[early], expected[early])
        assert (after[horizon].lower[~early] != steps.lower[~early]).any()


def test_a_horizon_is_the_same_whichever_others_are_asked_for(settings):
    alone, among = walk(PANEL, settings, [5]), walk(PANEL, settings, [21, 5, 1], detail=True)
    assert alone.forecast.summary(5) == among.forecast.summary(5)
    assert among.forecast.horizons == list(among.steps) == [21, 5, 1]


def test_outcomes_that_have_not_ended_are_not_scored(settings):
    steps = walk(PANEL, settings, [21]).steps[21]
    for figure in (steps.realized, steps.crps, steps.rank):
        assert steps.rows[np.isnan(figure)].tolist() == list(range(379, 400))
    inside = (steps.lower < steps.realized) & (steps.realized < steps.upper)
    assert (inside == (np.abs(steps.rank - 0.5) < 0.45)).all()


def test_the_order_of_signals_does_not_matter(settings):
    panel = with_signal(ragged_panel(4), "twin", ragged_panel(4).values[:, 0])
    shuffled = with_columns(panel, np.random.default_rng(0).permutation(9))
    first, second = walk(panel, settings, [5]), walk(shuffled, settings, [5])
    assert first.forecast.to_bytes() == second.forecast.to_bytes()
    attached = np.take(panel.names, first.steps[5].attachment)
    assert (attached == np.take(shuffled.names, second.steps[5].attachment)).all()


@pytest.mark.parametrize(("factor", "shift"), [(1e9, 0), (1, 1e9), (1e-300, 0), (3e307, 0)])
def test_a_signals_unit_and_origin_do_not_matter(settings, factor, shift):
    values = PANEL.values.copy()
    values[:, :2] = factor * values[:, :2] + shift
    moved = numbers(replace(PANEL, values=values), settings)
    np.testing.assert_allclose(moved, numbers(PANEL, settings), atol=1e-7)


def test_identical_signals_are_neighbours_and_the_first_name_attaches(settings):
    panel = with_signal(with_columns(PANEL, [0]), "twin", 3 * PANEL.values[:, 0] + 1)
    made = walk(panel, settings, [1])
    assert made.forecast.tree.nodes[1].similarity == pytest.approx(1)
    assert set(made.steps[1].attachment[1:]) == {0}


@pytest.mark.parametrize(
    ("values", "reason"),
    [
        (4.2, "it is constant"),
        (np.nan, "it has no value"),
        (np.append(np.full(370, np.nan), np.arange(30)), "it has 30 rows, and joins with 60"),
    ],
)
def test_a_signal_that_is_left_out_is_named_and_changes_nothing(settings, values, reason):
    panel = with_signal(PANEL, "odd", values)
    assert reasons(panel, settings) == {"odd": reason}
    np.testing.assert_allclose(numbers(panel, settings), numbers(PANEL, settings), atol=1e-9)


def test_a_stopped_feed_is_left_out_from_then_on(settings):
    stopped = PANEL.stopped.copy()
    stopped[352:, 0] = True  # between two scheduled trees
    panel = with_columns(replace(PANEL, stopped=stopped), [0])
    steps = walk(panel, settings, [1]).steps[1]
    assert steps.rows[steps.attachment == 0].max() == 351
    assert reasons(panel, settings) == {"s00": "its feed has stopped"}


def test_a_late_signal_joins_with_a_window_of_rows_and_costs_no_history(settings):
    panel = with_signal(PANEL, "late", np.append(np.full(200, np.nan), PANEL.values[:200, 1]))
    assert "late" in reasons(first_rows(panel, 259), settings)
    assert not reasons(first_rows(panel, 260), settings)
    early = [numbers(first_rows(each, 259), settings) for each in (panel, PANEL)]
    np.testing.assert_allclose(*early, atol=1e-9)


def test_without_signals_the_forecast_is_unconditional_and_says_so(settings):
    made = walk(with_columns(PANEL, []), settings, [5], detail=True)
    summary, steps = made.forecast.summary(5), made.steps[5]
    assert "no_signals" in dict(made.forecast.warnings)
    assert (summary.attachment, summary.levels, made.forecast.tree.root) == (None, [], None)
    assert summary.union.lower == summary.interval.lower < summary.estimate
    assert set(steps.attachment) == {-1}
    assert (steps.level_estimate == steps.estimate[:, None]).all()


@pytest.mark.parametrize("outlier", [1e15, -1e15, 1.7e308, -1.7e308, 5e-324])
@pytest.mark.parametrize("row", [0, 1, 200, 399])
def test_a_wild_value_of_a_signal_leaves_the_forecasts_finite(settings, outlier, row):
    values = PANEL.values.copy()
    values[0, 0], values[row, 0] = 0, outlier
    assert np.abs(numbers(replace(PANEL, values=values), settings)).max() < 0.5


def test_delay_reads_the_signals_of_earlier_rows(settings):
    shifted = replace(PANEL, values=np.vstack([np.full((2, 6), np.nan), PANEL.values[:-2]]))
    delayed = walk(PANEL, replace(settings, delay=2), [1]).forecast
    assert delayed.summary(1) == walk(shifted, settings, [1]).forecast.summary(1)
    assert len(reasons(PANEL, replace(settings, delay=500))) == 6


def test_a_scenario_replaces_the_values_that_the_last_step_reads(settings):
    def summary(scenario):
        return walk(PANEL, replace(settings, delay=1), [1], scenario=scenario).forecast.summary(1)

    assert summary({"s00": PANEL.values[-2, 0]}) == summary(None)
    low, high = (summary(dict.fromkeys(PANEL.names, value)) for value in (-2.0, 2.0))
    assert low.levels[0].value == -2
    assert low.estimate < high.estimate


def test_progress_only_rises(settings):
    reports = []
    walk(PANEL, replace(settings, refresh_every=1), HORIZONS, progress=reports.append)
    assert 0 < reports[0] < 0.5 < reports[-1] < 1
    assert reports == sorted(reports)
