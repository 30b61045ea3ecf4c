import numpy as np
import pytest

from tests.files.samples import read, reading, refusal


def column(*dates):
    return "date;a\n" + "".join(f"{date};1\n" for date in dates)


def dates_of(*dates, **options):
    return [date for date, _ in read(column(*dates), **options)["a"]]


@pytest.mark.parametrize(
    "text",
    [
        *("2020-01-31", "2020/1/31", "2020.01.31", "20200131", "20200131.0", "2020年1月31日"),
        *("31/01/2020", "31.1.2020", "1/31/2020", "01-31-20", "31.01.20", "31 Jan 2020"),
        *("31-JAN-20", "31jan2020", "31. Januar 2020", "31 janv. 2020", "Jan 31, 2020"),
        *("Friday, January 31st, 2020", "2020-Jan-31", "43861", "43861.75", "1580428800"),
        *("1580428800000", "2020-01-31T00:00:00+05:30", "2020-01-31 23:00:00-08:00"),
        *("1/31/2020 4:00:00 PM", "2020-01-31T00:00:00.000Z", "2020-W05", "2020-01-25/2020-01-31"),
    ],
)
def test_a_day_is_the_date_as_written(text):
    assert dates_of(text) == ["2020-01-31"]


@pytest.mark.parametrize(
    ("texts", "frequency", "end"),
    [
        (("2020-02", "202002", "2020M02", "2020m2", "2020-M02"), "monthly", "2020-02-29"),
        (("2020:02", "2020.02", "02/2020", "02.2020", "Feb 2020"), "monthly", "2020-02-29"),
        (("2020Feb", "2020 FEB", "Feb-20", "février 2020"), "monthly", "2020-02-29"),
        (("2020Q2", "2020-Q2", "2020:Q2", "Q2 2020", "2Q20", "20202"), "quarterly", "2020-06-30"),
        (("2020", "2020.0", "2020 [YR2020]"), "annual", "2020-12-31"),
    ],
)
def test_a_period_is_its_last_day_and_settles_the_frequency(texts, frequency, end):
    for text in texts:
        (series,) = reading(column(text)).series
        assert (str(series.dates[0]), series.frequency_hint) == (end, frequency), text


def test_one_row_settles_the_order_of_day_and_month_for_the_column():
    assert dates_of("01/02/2020", "13/02/2020") == ["2020-02-01", "2020-02-13"]
    assert dates_of("01/02/2020", "01/13/2020") == ["2020-01-02", "2020-01-13"]
    assert reading(column("13/02/2020")).report.date_order == "day_first"


def test_an_open_order_needs_day_first():
    assert "day_first=true" in refusal(column("1/1/2020", "2/1/2020")).detail
    assert dates_of("1/1/2020", "2/1/2020", day_first=True) == ["2020-01-01", "2020-01-02"]
    assert dates_of("1/1/2020", "2/1/2020", day_first=False) == ["2020-01-01", "2020-02-01"]
    assert dates_of("1/1/2020", "1/1/2021") == ["2020-01-01", "2021-01-01"]


def test_october_may_have_lost_its_zero():
    assert dates_of("1871.09", "1871.1", "1871.11") == ["1871-09-30", "1871-10-31", "1871-11-30"]


def test_single_digits_are_quarters_if_years_end_at_four():
    assert dates_of("2019:4", "2020:1") == ["2019-12-31", "2020-03-31"]
    assert dates_of("2019-5", "2020-1") == ["2019-05-31", "2020-01-31"]
    assert dates_of("2019-12", "2020-1") == ["2019-12-31", "2020-01-31"]


@pytest.mark.parametrize(("mark", "last"), [(":", "12-31"), ("", "12-31"), ("-", "04-30")])
def test_years_that_all_run_from_01_to_04_are_in_quarters_unless_iso(mark, last):
    dates = [f"{year}{mark}0{part}" for year in (2019, 2020) for part in (1, 2, 3, 4)]
    assert dates_of(*dates)[-1] == f"2020-{last}"
    assert dates_of(*dates[:4])[-1] == "2019-04-30"


@pytest.mark.parametrize(
    ("text", "dates"),
    [
        ("year,period,a\n2019,4,1\n2020,1,2", ["2019-12-31", "2020-03-31"]),
        ("year,period,a\n2019,12,1\n2020,01,2", ["2019-12-31", "2020-01-31"]),
        ("year,period,a\n2019,M12,1\n2019,M13,9\n2020,M01,2", ["2019-12-31", "2020-01-31"]),
        ("year,week,a\n2019,52,1\n2020,1,2", ["2019-12-27", "2020-01-03"]),
        ("Prices;;\n;;a\n2019;Dezember;1\n2020;Januar;2", ["2019-12-31", "2020-01-31"]),
        (",,a\n2019,Q4,1\n2020,Q1,2", ["2019-12-31", "2020-03-31"]),
        ("week,a\n202001,1\n202002,2", ["2020-01-03", "2020-01-10"]),
        ("quarter,a\n202001,1\n202002,2", ["2020-03-31", "2020-06-30"]),
        ("quarter,a\n2020-01,1\n2020-04,2", ["2020-01-31", "2020-04-30"]),
    ],
)
def test_a_number_beside_a_year_is_what_its_column_says(text, dates):
    assert read(text, frequency="monthly") == {"a": list(zip(dates, (1, 2), strict=True))}


def test_two_digit_years_lie_in_the_past():
    assert dates_of("31 Dec 75", "03 Jan 00") == ["1975-12-31", "2000-01-03"]


@pytest.mark.parametrize(
    ("dates", "options", "row", "cause"),
    [
        (("2020-01-31", "2020-02-30"), {}, 3, "calendar"),
        (("0000-01-01",), {}, 2, "calendar"),
        (("2021-W53",), {}, 2, "calendar"),
        (("13/01/2020", "14/01/2020", "01/15/2020"), {}, 4, "other way round from row 2"),
        (("01/31/2020",), {"day_first": True}, 2, "day_first=true"),
        (("31/01/2020",), {"day_first": False}, 2, "day_first=false"),
        (("24-01-15", "24-01-16", "24-01-17"), {}, 2, "year first"),
        (("20/11/01", "20/12/01", "21/01/01"), {}, 2, "year first"),
        (("2008-09", "2009-10", "2010-11"), {}, 2, "fiscal year"),
        (("21916", "21917"), {}, 2, "not a date"),
        (("2020-1", "2020-2"), {}, 2, "month or a quarter"),
        (("2020.25", "2020.5"), {}, 3, "month or a quarter"),
        (("Jan-20", "Jan-21", "Jan-22"), {}, 2, "without its year"),
        (("2020-01-02", "2020-01-03", "12345", "2020-01-07"), {}, 4, "not a date"),
        (("2020-01-02", "2020-01-03", "2020"), {}, 4, "mixes days"),
        (("yesterday",), {}, 2, "not a date"),
    ],
)
def test_a_doubtful_date_is_refused_with_its_row(dates, options, row, cause):
    error = refusal(column(*dates), **options)
    assert cause in error.detail
    assert error.errors[0]["row"] == row


def test_two_digit_years_that_span_the_turn_of_the_window_are_refused():
    assert "century" in refusal(column(*(f"15 Jan {year:02}" for year in range(100)))).detail


def test_years_quarters_and_months_in_one_column_need_the_frequency():
    mixed = column("2019", "2020", "2020 Q1", "2020 JAN", "2020 FEB")
    assert refusal(mixed).errors[0]["field"] == "frequency"
    assert read(mixed, frequency="monthly") == {"a": [("2020-01-31", 1), ("2020-02-29", 1)]}


def test_available_at_is_in_utc_and_a_bare_date_is_the_end_of_that_day():
    times = ["2020-02-07T08:30:00-05:00", "2020-02-07 13:30Z", "2020-02-07", ""]
    rows = "".join(f"a,2020-01-0{day},1,{time}\n" for day, time in enumerate(times, 1))
    (series,) = reading("series,date,value,available_at\n" + rows).series
    expected = ["2020-02-07T13:30", "2020-02-07T13:30", "2020-02-07T23:59:59", "NaT"]
    np.testing.assert_array_equal(series.available_at, np.array(expected, "datetime64[us]"))


@pytest.mark.parametrize(
    "time",
    ["2020-02-07T08:30:00", "2020-02-07T0830", "2020-02-07T25:00Z", "soon", "0001-01-01T00:00+01"],
)
def test_available_at_is_never_guessed(time):
    error = refusal(f"series,date,value,available_at\na,2020-01-01,1,\na,2020-01-02,1,{time}\n")
    assert (error.errors[0]["row"], error.errors[0]["column"]) == (3, "available_at")
