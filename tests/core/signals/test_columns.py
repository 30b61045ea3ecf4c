import numpy as np
import pytest

from treecast.core.periods import period_end, scheduled_release
from treecast.core.signals.columns import SignalReader
from treecast.core.signals.history import History
from treecast.core.signals.recipes import Recipe, Step
from treecast.core.signals.rows import Rows
from treecast.errors import Conflict

NAN = np.nan
WEEKDAYS = np.busday_offset("2020-01-01", np.arange(300))
MONTHS = period_end(np.arange("2020-01", "2022-01", dtype="M8[M]").astype("M8[D]"), "monthly")


def series(values, dates=WEEKDAYS, frequency="daily", kind="indicator", lag=0, at=None):
    """A NaN among `values` is a date that is not there, unless `at` gives the times."""
    values = np.array(values, float)
    dates = np.array(dates, "M8[D]")[: len(values)]
    if at is None:
        dates, values = dates[~np.isnan(values)], values[~np.isnan(values)]
        at = scheduled_release(dates, frequency, lag)
    return History("x", kind, frequency, "decimal", lag, dates, np.array(at, "M8[us]"), values)


def column(x, *steps, days=None, target="daily", as_of="2100-01-01", **others):
    days = np.unique(x.dates) if days is None else np.array(days, "M8[D]")
    rows = Rows(days, target, np.datetime64(as_of, "us"))
    return SignalReader({"x": x, **others}, rows).column(Recipe("x", steps))


def same(found, expected):
    np.testing.assert_allclose(found.values, expected, rtol=1e-12)


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (Step("change", 2), [NAN, NAN, 3, 6]),
        (Step("growth", 2), [NAN, NAN, 3, 3]),
        (Step("mean", 2), [NAN, 1.5, 3, 6]),
        (Step("lag", 1), [NAN, 1, 2, 4]),
        (Step("minus", other=Recipe("y")), [-3, -1, 2, 7]),
        (Step("over", other=Recipe("y")), [1 / 4, 2 / 3, 2, 8]),
        (Step("minus", other=Recipe("y", (Step("lag", 1),))), [NAN, -2, 1, 6]),
        (Step("correlation", 4, Recipe("y")), [NAN, NAN, NAN, -11.5 / (28.75 * 5) ** 0.5]),
    ],
)
def test_each_step(step, expected):
    same(column(series([1, 2, 4, 8]), step, y=series([4, 3, 2, 1])), expected)


def test_a_cell_is_what_was_known_at_the_last_second_of_its_day_and_by_as_of():
    x = series([1, 2, 3], at=["2020-01-01T23:59:59", "2020-01-02T23:59:59.5", "2020-01-03T15:00"])
    same(column(x), [1, 1, 3])
    same(column(x, as_of="2020-01-03T14:59:59"), [1, 1, 2])


def test_a_revision_or_retraction_changes_cells_only_from_its_own_day():
    times = ["2020-01-01", "2020-01-02", "2020-01-06", "2020-01-07"]
    x = series([1, 2, 5, NAN], WEEKDAYS[[0, 1, 1, 1]], at=times)
    same(column(x, days=WEEKDAYS[:5]), [1, 2, 2, 5, 1])


def test_periods_of_a_monthly_series_are_months_and_not_stored_values():
    values = np.arange(24.0) ** 2
    values[5] = NAN
    change = column(series(values, MONTHS, "monthly"), Step("change", 12), days=MONTHS).values
    assert np.isnan(change[:12]).all()
    assert change[12] == 12**2
    assert change[17] == change[16] == 16**2 - 4**2
    assert change[18] == 18**2 - 6**2


def test_a_mean_does_without_a_missing_month_inside_its_window():
    x = series([1, NAN, 5, 7], MONTHS, "monthly")
    same(column(x, Step("mean", 3), days=MONTHS[:4]), [NAN, NAN, 3, 3])


def test_after_a_division_by_zero_the_last_result_stands_but_not_for_ever():
    ratio = column(series([1] * 14), Step("over", other=Recipe("y")), y=series([2, *[0] * 12, 4]))
    same(ratio, [0.5] * 10 + [NAN] * 3 + [0.25])


def test_an_overflow_is_no_value():
    same(column(series([-1e308, 1e308]), Step("change", 1)), [NAN, NAN])


def test_a_monthly_figure_enters_a_daily_signal_when_it_is_published():
    y = series([10, 20], MONTHS, "monthly", lag=10)
    days = ["2020-02-07", "2020-02-10", "2020-03-09", "2020-03-10"]
    same(
        column(series([1] * 99), Step("minus", other=Recipe("y")), days=days, y=y),
        [NAN, -9, -9, -19],
    )


def test_a_monthly_signal_reads_a_daily_series_at_its_own_periods_end():
    x, y = series([100], MONTHS, "monthly", lag=10), series(np.arange(99))
    january_31 = np.busday_count("2020-01-01", "2020-01-31")
    same(column(x, Step("minus", other=Recipe("y")), days=["2020-02-20"], y=y), [100 - january_31])


def test_weeks_match_whether_dated_by_monday_or_by_friday():
    mondays = np.datetime64("2020-01-06") + 7 * np.arange(3)
    x, y = series([1, 2, 3], mondays, "weekly"), series([10, 20, 30], mondays + 4, "weekly")
    same(column(x, Step("minus", other=Recipe("y")), days=mondays + 4, y=y), [-9, -18, -27])


def test_a_price_is_its_return_alone_and_itself_under_steps():
    x = series([100, 110, 99], kind="price")
    same(column(x), [NAN, 0.1, -0.1])
    same(column(x, Step("growth", 2)), [NAN, NAN, -0.01])
    same(column(x, Step("mean", 1)), [100, 110, 99])


def test_the_correlation_of_two_prices_is_that_of_their_returns_over_the_same_days():
    prices = np.exp(np.random.default_rng(0).normal(0, 0.01, (2, 300)).cumsum(axis=1))
    month_ends = np.searchsorted(WEEKDAYS, MONTHS[:12], "right") - 1
    x = series(prices[0, month_ends], MONTHS, "monthly", "price")
    found = column(x, Step("correlation", 11, Recipe("y")), y=series(prices[1], kind="price"))
    returns = prices[:, month_ends[1:]] / prices[:, month_ends[:-1]] - 1
    assert found.values[-1] == pytest.approx(np.corrcoef(returns)[0, 1])


def test_a_price_of_zero_is_refused_only_where_its_return_is_needed():
    x = series([5, 0, 4, 6], kind="price")
    for steps in ([], [Step("growth", 2)]):
        with pytest.raises(Conflict, match="0 on 2020-01-02"):
            column(x, *steps)
    with pytest.raises(Conflict, match="0 on 2020-01-02"):
        column(series([1, 2, 3, 4]), Step("correlation", 2, Recipe("y")), y=x)
    same(column(x, Step("change", 1)), [NAN, -5, 4, 2])
    same(column(x, days=WEEKDAYS[2:4]), [NAN, 0.5])


def test_a_huge_value_leaves_no_trace_once_it_is_out_of_the_window():
    same(column(series([1e18, 1, 2, 3, 4]), Step("mean", 3), days=WEEKDAYS[3:5]), [2, 3])


def test_a_shift_by_a_billion_does_not_move_a_correlation():
    x, y = np.random.default_rng(1).normal(size=(2, 300))
    found = column(series(x + 1e9), Step("correlation", 250, Recipe("y")), y=series(y - 1e9))
    assert found.values[-1] == pytest.approx(np.corrcoef(x[50:], y[50:])[0, 1], abs=1e-6)


def test_a_constant_has_a_constant_mean_and_no_correlation():
    x = series([0.1] * 300)
    assert len(set(column(x, Step("mean", 21)).values[20:])) == 1
    found = column(x, Step("correlation", 21, Recipe("y")), y=series(np.arange(300)))
    assert np.isnan(found.values).all()


@pytest.mark.parametrize(
    ("x", "first_stopped"),
    [
        (series([1, 2]), "2020-01-16"),
        (series([1, 2], lag=1), "2020-01-17"),
        (series([1], ["2020-01-06"], "weekly", lag=7), "2020-02-07"),
        (series([1], MONTHS, "monthly", lag=45), "2020-06-15"),
        (series([1], ["2019-12-31"], "quarterly", lag=90), "2020-12-29"),
        (series([1], MONTHS, "monthly", at=["2020-07-01"]), "2020-09-29"),
    ],
)
def test_a_feed_stops_after_ten_rows_or_three_periods_past_its_lag(x, first_stopped):
    found = column(x, days=WEEKDAYS)
    np.testing.assert_array_equal(found.stopped, np.datetime64(first_stopped) <= WEEKDAYS)
    assert found.values[-1] == x.values[-1]


def test_a_daily_feed_under_a_monthly_target_stops_after_ten_weekdays():
    found = column(series(np.arange(40)), days=MONTHS[:3], target="monthly")
    assert found.stopped.tolist() == [False, False, True]


def test_a_signal_stops_with_either_of_its_series_and_resumes_with_it():
    y = series([1, *[NAN] * 12, 2])
    found = column(series([1] * 14), Step("minus", other=Recipe("y")), y=y)
    assert np.flatnonzero(found.stopped).tolist() == [10, 11, 12]


@pytest.mark.parametrize("steps", [(), (Step("mean", 3), Step("over", other=Recipe("y")))])
def test_no_values_or_no_rows_give_an_empty_column(steps):
    empty, full = series([]), series([1, 2, 3])
    same(column(empty, *steps, days=WEEKDAYS[:2], y=full), [NAN, NAN])
    same(column(full, *steps, days=[], y=full), [])
    assert np.isnan(column(full, *steps, y=empty).values).all() == bool(steps)
