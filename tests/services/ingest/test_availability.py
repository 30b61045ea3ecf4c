import pytest

from tests.support.observations import counts
from treecast.errors import InvalidInput

NOON = "2024-06-12T12:00:00Z"


@pytest.mark.parametrize(
    ("kind", "frequency", "written", "stored", "available_on"),
    [
        ("indicator", "daily", "2020-03-04", "2020-03-04", "2020-03-04"),
        ("indicator", "weekly", "2020-03-04", "2020-03-04", "2020-03-13"),
        ("indicator", "monthly", "2020-01-01", "2020-01-31", "2020-03-16"),
        ("indicator", "monthly", "2020-01-31", "2020-01-31", "2020-03-16"),
        ("indicator", "monthly", "2020-01", "2020-01-31", "2020-03-16"),
        ("indicator", "quarterly", "2020-01-01", "2020-03-31", "2020-06-29"),
        ("indicator", "annual", "1960-07-01", "1960-12-31", "1961-06-29"),
        ("return", "monthly", "2020-02-28", "2020-02-29", "2020-02-29"),
        ("price", "daily", "2024-03-01T00:00:00+05:30", "2024-03-01", "2024-03-01"),
        ("price", "weekly", "2024-03-04", "2024-03-04", "2024-03-08"),
        ("price", "weekly", "2024-03-08", "2024-03-08", "2024-03-08"),
        ("price", "weekly", "2024-03-09", "2024-03-09", "2024-03-09"),
        ("price", "weekly", "2024-03-10", "2024-03-10", "2024-03-15"),
    ],
)
def test_a_first_value_is_known_at_its_period_end_plus_the_lag(
    store, kind, frequency, written, stored, available_on
):
    store.send({written: 0.5}, kind=kind, frequency=frequency)
    assert store.times() == {stored: f"{available_on}T23:59:59Z"}


def test_a_value_received_before_it_is_due_is_known_from_then(store):
    store.send({"2024-03": 1, "2024-05": 2})
    assert store.times() == {"2024-03-31": "2024-05-15T23:59:59Z", "2024-05-31": NOON}


@pytest.mark.parametrize(
    ("kind", "received", "available"),
    [
        ("indicator", "2024-05-20T09:00:00Z", "2024-05-20T09:00:00Z"),
        ("indicator", "2024-06-14T23:59:59Z", "2024-06-14T23:59:59Z"),
        ("indicator", "2024-06-15T00:00:00Z", "2024-05-15T23:59:59Z"),
        ("price", "2024-04-05T09:00:00Z", "2024-03-31T23:59:59Z"),
    ],
)
def test_an_indicators_next_value_up_to_30_days_overdue_is_known_when_received(
    store, kind, received, available
):
    store.at("2024-03-02T00:00:00Z").send({"2024-01": 1, "2024-02": 2}, kind=kind)
    store.at(received).send({"2024-03": 3, "2023-12": 4})
    assert store.times()["2024-03-31"] == available
    assert store.times()["2023-12-31"] < "2024-02-15"


def test_a_new_lag_retimes_only_the_first_values_that_gave_no_time(store):
    store.send([("2020-01", 1), ("2020-02", 2, "2020-03-06T13:30:00Z"), ("2020-03", 3)])
    store.at("2024-06-13T00:00:00Z").send({"2020-03": 4})
    store.define(publication_lag_days=5)
    assert [row["available_at"] for row in store.read(vintages="all")] == [
        "2020-02-05T23:59:59Z",
        "2020-03-06T13:30:00Z",
        "2020-04-05T23:59:59Z",
        "2024-06-13T00:00:00Z",
    ]


def test_a_quarter_published_in_may_is_unknown_before(store):
    store.send({"2024-03-31": 1.6}, frequency="quarterly", available_at="2024-05-30")
    assert store.values("2024-05-29") == {}
    assert store.values("2024-05-30") == {"2024-03-31": 1.6}


def test_a_value_under_embargo_is_stored_and_reported_but_not_yet_read(store):
    reply = store.send({"2024-05": 1}, available_at="2024-06-12")
    assert [warning["code"] for warning in reply["warnings"]] == ["not_yet_available"]
    assert store.values() == {}
    assert store.at("2024-06-13T00:00:00Z").values() == {"2024-05-31": 1}


def test_time_received_never_runs_backwards(store):
    store.send({"2024-05": 1})
    store.at("2024-06-12T11:00:00Z").send({"2024-05": 2})
    assert store.values() == {"2024-05-31": 2}
    assert store.values(NOON) == {"2024-05-31": 1}


def test_a_price_may_be_dated_one_day_ahead_and_an_indicator_any(store):
    store.send({"2024-06-13": 1}, kind="price", frequency="daily")
    with pytest.raises(InvalidInput, match="2024-06-14 is more than a day after today"):
        store.send({"2024-06-14": 1})
    with pytest.raises(InvalidInput, match="after its `available_at`"):
        store.send({"2024-06-05": 1}, available_at="2024-06-03")
    store.id += "_projection"
    store.send({"2030-12": 1})
    assert store.times() == {"2030-12-31": NOON}


@pytest.mark.parametrize(
    ("dates", "skipped"),
    [
        ("2024-04-01 2024-05-01 2024-06-01", 1),
        ("2024-04 2024-05 2024-06", 1),
        ("2024-04-30 2024-05-31 2024-06-11", 1),
        ("2024-06-03", 1),
        ("2023-06-01 2023-07-01 2023-08-05", 1),
        ("2023-06-01 2023-07-01 2023-08-01 2023-08-02", 2),
        ("2023-01-31 2023-02-26 2023-03-26", 1),
        ("2023-06-01 2023-07-01 2023-08-01", 0),
        ("2023-02-01 2023-03-01 2023-04-03", 0),
        ("2022-11-01 2022-12-01 2023-01-03", 0),
        ("2023-02-15 2023-03-15 2023-04-17", 0),
        ("2024-01-31 2024-02-29 2024-03-28", 0),
        ("2023-06-01 2023-07-01 2023-08-28", 0),
        ("2023-08-05", 0),
    ],
)
def test_an_unfinished_last_month_is_skipped_and_reported(store, dates, skipped):
    rows = {date: 100 + index for index, date in enumerate(dates.split())}
    reply = store.send(rows, kind="price", frequency="monthly")
    assert counts(reply) == (len(rows) - skipped, 0, 0, skipped)
    assert [each["code"] for each in reply["warnings"]] == ["unfinished_period"] * bool(skipped)


def test_quarters_dated_by_their_last_month_are_finished(store):
    rows = {"2023-03-01": 1, "2023-06-01": 2, "2023-09-01": 3}
    assert counts(store.send(rows, kind="price")) == (3, 0, 0, 0)
    assert counts(store.send({**rows, "2023-11-01": 4})) == (0, 0, 3, 1)


def test_an_indicators_running_month_is_stored(store):
    assert counts(store.send({"2024-05-01": 1, "2024-06-01": 2})) == (2, 0, 0, 0)


def test_a_close_before_a_months_last_weekend_exports_and_uploads_at_once(store):
    store.at("2024-06-28T21:00:00Z").send({"2024-06-28": 5}, kind="price", frequency="monthly")
    assert counts(store.upload(store.export())) == (0, 0, 1, 0)


@pytest.mark.parametrize(
    ("frequency", "last", "on_time", "late"),
    [
        ("daily", "2024-03-28", "2024-04-03", "2024-04-04"),  # over Easter
        ("weekly", "2024-05-06", "2024-05-29", "2024-05-30"),
        ("monthly", "2024-01-31", "2024-04-17", "2024-04-18"),
    ],
)
def test_a_feed_is_late_three_business_days_after_its_next_value_is_due(
    store, frequency, last, on_time, late
):
    store.at(f"{last}T23:00:00Z").send({last: 1}, frequency=frequency)
    assert not store.at(f"{on_time}T23:00:00Z").describe().late
    assert store.at(f"{late}T00:00:00Z").describe().late
