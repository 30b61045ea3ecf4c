from datetime import date
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from treecast import errors

VALUES = [1.234, -2.345, 3.456]
DAYS = pd.date_range("2024-03-04", periods=3)


def stored(client, series):
    return [(str(each.date), each.value) for each in client.list_observations(series)]


def test_a_wide_frame_comes_back_to_the_last_bit(client, prices):
    prices.iloc[:30, 1] = np.nan
    shares = []
    client.upload(prices, progress=shares.append)
    assert shares[-1] == 1
    backwards = prices.columns[::-1]
    assert_frame_equal(
        client.values(backwards), prices[backwards], check_exact=True, check_freq=False
    )


@pytest.mark.parametrize(
    "shape",
    [
        lambda wide: wide.reset_index()[::-1],
        lambda wide: wide.reset_index().set_index("date", drop=False),
        lambda wide: wide.rename_axis(None).stack(),
        lambda wide: wide.melt(
            var_name="unique_id", value_name="y", ignore_index=False
        ).reset_index(names="ds"),
        lambda wide: wide.set_axis(wide.index.date).map(lambda value: Decimal(str(value))),
        lambda wide: wide.astype("float32"),
        lambda wide: wide.set_axis(pd.MultiIndex.from_tuples([wide.columns[0].split("_")]), axis=1),
        lambda wide: wide.iloc[:, 0].tz_localize("Asia/Tokyo"),
        lambda wide: wide.shift(23, "h").tz_localize("America/New_York"),
        lambda wide: wide.to_period("D"),
        lambda wide: (
            wide.stack()
            .rename_axis(["date", "series"])
            .reset_index(name="value")
            .to_dict("records")
        ),
    ],
)
def test_each_shape_stores_the_same(client, unique, shape):
    client.upload(shape(pd.DataFrame({unique("x"): VALUES}, DAYS.rename("date"))))
    assert stored(client, unique("x")) == list(zip(DAYS.strftime("%F"), VALUES, strict=True))


@pytest.mark.parametrize("dates", [DAYS, DAYS.date, DAYS.to_period("D")])
def test_a_frames_row_is_one_date_of_each_series(client, unique, dates):
    frame = pd.DataFrame({unique("x"): VALUES, unique("y"): VALUES[::-1]}, dates)
    client.upload(frame.iloc[-1], frequency="daily")
    assert [stored(client, name) for name in frame] == [
        [("2024-03-06", 3.456)],
        [("2024-03-06", 1.234)],
    ]


@pytest.mark.parametrize(
    ("period", "frequency", "first"),
    [
        ("M", "monthly", date(2019, 5, 31)),
        ("Q", "quarterly", date(2019, 6, 30)),
        ("Q-MAR", "quarterly", date(2019, 6, 30)),  # which pandas calls 2020Q1
        ("Y", "annual", date(2019, 12, 31)),
        ("W-FRI", "weekly", date(2019, 5, 17)),
    ],
)
def test_a_period_is_dated_by_its_end(client, period, frequency, first):
    data = pd.Series(VALUES, pd.period_range("2019-05-15", periods=3, freq=period))
    (read,) = client.upload(data, series="periods", dry_run=True).series
    assert (read.frequency, read.first, read.count) == (frequency, first, 3)


def test_vintages_and_retractions_upload_back(client, unique):
    known = pd.Timestamp("2024-03-08 08:30", tz="America/New_York")
    first = pd.DataFrame(
        {"series": unique("x"), "date": DAYS, "value": VALUES, "available_at": known}
    )
    client.upload(first)
    client.upload(first[:1].assign(value=1.111, available_at=pd.Timestamp("2024-04-01")))
    client.retract(unique("x"), DAYS[1])
    vintages = client.observations(unique("x"), vintages="all")
    assert list(vintages.retracted) == [False, False, False, True, False]
    assert list(vintages.available_at[:2]) == [known, pd.Timestamp("2024-04-01 23:59:59Z")]

    copy = vintages.assign(series=unique("y"))
    client.upload(copy)
    assert_frame_equal(client.observations(unique("y"), vintages="all"), copy, check_dtype=False)
    assert list(client.values(unique("y"), as_of=pd.Timestamp("2024-03-08")).iloc[:, 0]) == VALUES


def test_types_do_not_depend_on_the_rows(client):
    full, empty = client.observations("vix"), client.observations("vix", end="1900-01-01")
    assert empty.empty
    assert dict(empty.dtypes) == dict(full.dtypes)
    record = client.record("sp500", latest=True)
    assert record.realized.isna().all()
    assert (record.realized.dtype, record.stale.dtype) == (float, bool)
    assert set(record.stale_reason) == {"target_late"}


def test_names_that_look_like_numbers_or_formulas_stay_as_they_are(client, unique):
    names = [f"-{unique('x')}", "007", "nan"]
    client.upload(pd.DataFrame(dict.fromkeys(names, VALUES), DAYS))
    assert set(client.observations(names).series) == set(names)
    client.put_model(unique("m"), {"target": "sp500", "horizons": [1], "signals": names})
    assert list(client.signals(unique("m"), start="2018-12-01")) == names
    client.delete_model(unique("m"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.Series(VALUES, DAYS), "Give its id with `series`"),
        (pd.DataFrame([[1, 2]], DAYS[:1], ["x", "x"]), "two columns named 'x'"),
        (pd.Series([1j, 2j, 3j], DAYS, name="x"), "complex128 column 'x'"),
        (pd.Series([1, np.inf, 3], DAYS, name="x"), "Row 2"),
        (pd.DataFrame({"x": VALUES, "available_at": DAYS.shift(9, "h")}, DAYS), "offset"),
        ([{"series": "x", "date": object(), "value": 1}], "cannot be written as JSON"),
    ],
)
def test_what_cannot_be_read_is_refused(client, data, message):
    with pytest.raises(errors.InvalidInput, match=message):
        client.upload(data, dry_run=True)
