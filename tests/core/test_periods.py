import numpy as np
import pandas as pd
import pytest

from treecast.core.periods import infer_frequency, period_end, period_start


@pytest.mark.parametrize(
    ("frequency", "code"), [("monthly", "M"), ("quarterly", "Q"), ("annual", "Y")]
)
def test_periods_agree_with_pandas_on_both_sides_of_1970(frequency, code):
    days = np.arange("1967-01-01", "1973-01-01", dtype="datetime64[D]")
    periods = pd.DatetimeIndex(days).to_period(code)
    assert (period_start(days, frequency) == periods.start_time).all()
    assert (period_end(days, frequency) == periods.end_time.normalize()).all()


@pytest.mark.parametrize(
    ("code", "frequency"),
    [
        ("D", "daily"),
        ("B", "daily"),
        ("W-MON", "weekly"),
        ("MS", "monthly"),
        ("BME", "monthly"),
        ("BQS", "quarterly"),
        ("BYE", "annual"),
        ("2W", None),
        ("6MS", None),
    ],
)
@pytest.mark.parametrize("rows", [2, 3, 200])
def test_the_frequency_is_read_despite_gaps_repeats_and_order(code, frequency, rows):
    dates = pd.date_range("1800-01-03", periods=rows, freq=code).to_numpy("datetime64[D]")
    holed = np.delete(dates, np.arange(5, rows, 7))
    assert infer_frequency(np.concatenate([holed[::-1], holed])) == frequency


def test_a_monthly_history_that_turns_daily_settles_nothing():
    months = np.arange("2000-01", "2020-01", dtype="datetime64[M]").astype("datetime64[D]")
    days = np.arange("2020-01-01", "2020-02-01", dtype="datetime64[D]")
    assert infer_frequency(np.concatenate([months, days])) is None
    assert infer_frequency(np.concatenate([months, days[:2]])) == "monthly"
