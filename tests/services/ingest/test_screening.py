import numpy as np
import pytest

from tests.support.observations import counts
from treecast.errors import Conflict, InvalidInput, NotFound


def test_a_date_twice_with_one_value_is_one_observation(store):
    assert counts(store.send([("2020-01", 1), ("2020-01", 1)])) == (1, 0, 1, 0)


def test_a_date_twice_with_two_values_names_the_date_and_both_lines(store):
    with pytest.raises(InvalidInput, match="2020-01-02") as refusal:
        store.upload(f"date,{store.id}\n2020-01-02,1\n2020-01-03,2\n2020-01-02,3\n")
    assert [error["row"] for error in refusal.value.errors] == [2, 4]


@pytest.mark.parametrize("kind", ["price", "indicator"])
def test_of_two_dates_in_a_period_the_later_stands(store, kind):
    rows = {"2020-01-31": 3, "2020-01-02": 1, "2020-02-28": 4}
    assert counts(store.send(rows, kind=kind, frequency="monthly")) == (2, 0, 0, 1)
    assert store.values() == {"2020-01-31": 3, "2020-02-29": 4}


def test_daily_returns_do_not_pass_for_monthly_ones(store):
    with pytest.raises(InvalidInput, match="`frequency`"):
        store.send({"2020-01-30": 0.01, "2020-01-31": 0.02}, kind="return", frequency="monthly")


def test_a_week_has_one_row_however_later_files_date_it(store):
    rows = {"2024-06-03": 1, "2024-06-10": 2, "2024-06-11": 2.5}
    store.send(rows, kind="price", frequency="weekly")
    store.at("2024-06-18T00:00:00Z").send({"2024-06-10": 3, "2024-06-17": 4})
    assert store.values() == {"2024-06-03": 1, "2024-06-11": 3, "2024-06-17": 4}


def test_a_missing_value_is_skipped_and_a_negative_price_stored(store):
    rows = {"2020-04-17": 18.27, "2020-04-20": -37.63, "2020-04-21": None, "2020-04-22": 0}
    assert counts(store.send(rows, kind="price")) == (3, 0, 0, 1)
    assert list(store.values().values()) == [18.27, -37.63, 0]
    assert counts(store.send({"2020-04-17": None})) == (0, 0, 0, 1)
    assert store.values()["2020-04-17"] == 18.27


def test_returns_in_percent_need_their_unit_and_read_back_as_sent(store):
    rows = {"2020-01-02": 1.25, "2020-01-03": -0.8, "2020-01-06": 2.1}
    with pytest.raises(InvalidInput, match="unit=percent"):
        store.send(rows, kind="return")
    store.send(rows, kind="return", unit="percent")
    assert store.values() == rows
    with pytest.raises(InvalidInput, match="percent"):
        store.define(unit="decimal")


def test_percent_signs_settle_the_unit(store):
    body = f"date,{store.id}\n2020-01-02,0.01%\n2020-01-03,-0.02%\n"
    with pytest.raises(InvalidInput, match="% signs"):
        store.upload(body, kind="return", unit="decimal")
    assert store.upload(body, kind="return")["series"][0]["unit"] == "percent"


@pytest.mark.parametrize(("deviation", "refused"), [(0.08, False), (0.3, True)])
def test_a_wild_coin_is_decimal_and_a_calm_bond_in_percent_is_not(store, deviation, refused):
    days = np.busday_offset("2020-01-02", np.arange(250)).astype(str).tolist()
    returns = np.random.default_rng(0).normal(0, deviation, 250).tolist()
    rows = list(zip(days, [-1, *returns[1:]], strict=True))
    if refused:
        with pytest.raises(InvalidInput, match="unit=percent"):
            store.send(rows, kind="return")
    else:
        assert store.send(rows, kind="return")["warnings"][0]["code"] == "extreme_return"


def test_each_column_has_the_frequency_of_its_own_dates(store):
    days = np.arange("2020-01-01", "2021-01-01", dtype="datetime64[D]").astype(str)
    lines = [
        f"{day},1,{'2' * day.endswith('-01')},{'3' * (day[5:] in ('03-31', '06-30', '09-30'))}"
        for day in days
    ]
    reply = store.upload("\n".join(["date,d,m,q", *lines]), dry_run=True)
    assert [(each["frequency"], each["publication_lag_days"]) for each in reply["series"]] == [
        ("daily", 0),
        ("monthly", 45),
        ("quarterly", 90),
    ]


@pytest.mark.parametrize("dates", [["2020-01-02"], ["2020-01-02", "2020-01-16", "2020-01-30"]])
def test_dates_that_settle_no_frequency_ask_for_it(store, dates):
    with pytest.raises(InvalidInput) as refusal:
        store.send(dict.fromkeys(dates, 1))
    assert refusal.value.errors[0]["field"] == "frequency"


@pytest.mark.parametrize(
    "given",
    [{"kind": "price"}, {"frequency": "daily"}, {"unit": "percent"}, {"publication_lag_days": 3}],
)
def test_a_parameter_that_contradicts_the_series_is_a_conflict(store, given):
    store.send({"2020-01": 1})
    with pytest.raises(Conflict, match=next(iter(given))):
        store.send({"2020-02": 2}, **given)
    same = {"kind": "indicator", "frequency": "monthly", "publication_lag_days": 45}
    assert store.send({"2020-02": 2}, **same)["inserted"] == 1


def test_a_table_of_years_does_not_revise_decembers(store):
    store.send({"2019-12": 1, "2020-01": 2})
    with pytest.raises(Conflict, match="annual"):
        store.send({"2019": 12})


@pytest.mark.parametrize("date", ["0001-01-01", "9999-12-31"])
def test_dates_at_the_ends_of_time_are_refused(store, date):
    with pytest.raises(InvalidInput) as refusal:
        store.send({date: 1}, frequency="annual")
    assert refusal.value.errors[0]["row"] == 1


def test_a_dry_run_reports_what_the_upload_then_does(store):
    body = "Date,Close,Volume\n2020-01-03,11,7\n2020-01-02,10,8\n2020-01-06,,9\n"
    options = {"series": store.id, "column": ["close"], "kind": "price"}
    trial = store.upload(body, dry_run=True, **options)
    with pytest.raises(NotFound):
        store.describe()
    real = store.upload(body, **options)
    assert counts(trial) == counts(real) == (2, 0, 0, 1)
    assert trial["file"] == real["file"]
    assert trial["file"]["columns_left"] == ["Volume"]
    assert trial["series"] == [{**real["series"][0], "version": 0}]
    assert trial["series"][0]["first_read"] == {"date": "2020-01-02", "value": 10}
    assert trial["series"][0]["last_read"] == {"date": "2020-01-03", "value": 11}
