import numpy as np
import pytest

from tests.files.samples import read, reading, refusal

JAN, FEB = "2020-01-31", "2020-02-29"
A, B = [(JAN, 1), (FEB, 2)], [(JAN, 3), (FEB, 4)]


def long(header, row):
    cells = [("a", JAN, 1), ("b", JAN, 3), ("a", FEB, 2), ("b", FEB, 4)]
    rows = [row.format(n=n, s=s, S=s.upper(), d=d, v=v) for n, (s, d, v) in enumerate(cells)]
    return "\n".join([header, *rows])


TWO_SERIES = {
    "long": long("series,date,value", "{s},{d},{v}"),
    "forecasting libraries": long("unique_id,ds,y", "{s},{d},{v}"),
    "any order and case": long(" Value ,DATE,Series,source", "{v},{d},{S},bank"),
    "an extra number": long("series,date,value,weight", "{s},{d},{v},7"),
    "row numbers": long("id,ticker,date,close", "{n},{s},{d},{v}"),
    "unknown words": long("Land,Stichtag,Wert", "{s},{d},{v}"),
    "melted": long(",date,variable,value", "{n},{d},{s},{v}"),
    "angle brackets": long("<TICKER>,<PER>,<DATE>,<TIME>,<CLOSE>", "{S},D,{d},000000,{v}"),
    "year and month": "Year,Month,a,b\n2020,1,1,3\n2020,2,2,4\n",
    "year and month name": "year,month,a,b\n2020,January,1,3\n2020,February,2,4\n",
    "year and period": "Series ID,Year,Period,Value\n"
    "a,2020,M01,1\na,2020,M02,2\nb,2020,M01,3\nb,2020,M02,4\n",
    "across": "name,2020-01,2020-02\na,1,2\nb,3,4\n",
    "across, noted": "Source,Bank\nUpdated,2024-06-28\n\nCountry,Country Code,2020M01,2020M02,\n"
    "Aland,A,1,2,\nBland,B,3,4,\n\nData from a database\n",
    "across with flags": "geo\\TIME\t2020-01 \t2020-02 \t2020-03\na\t1 \t2 p\t: \nb\t3 b\t4\t: c\n",
    "across with flag columns": "TIME,2020-01,,2020-02,\nGEO,,,,\na,1,p,2,\nb,3,,4,e\n",
    "pairs": f"Date,a,Date,b\n{JAN},1,{JAN},3\n{FEB},2,{FEB},4\n",
    "named pairs": f"a,,,b,\nDate,PX_LAST,,Date,PX_LAST\n{JAN},1,,{JAN},3\n{FEB},2,,{FEB},4",
    "tickers over fields": f"Start,1/1/2020\n\n,a,b\nDates,PX_LAST,PX_LAST\n{JAN},1,3\n{FEB},2,4\n",
}


@pytest.mark.parametrize("text", TWO_SERIES.values(), ids=TWO_SERIES)
def test_each_layout_gives_the_same_series(text):
    assert read(text) == {"a": A, "b": B}
    assert read(text, columns=("b",), series="mine") == {"mine": B}


def test_several_columns_together_name_a_series():
    text = long("FLOW,freq,geo,Country,TIME_PERIOD,OBS_VALUE,OBS_FLAG", "CPI,M,{S},{s} x,{d},{v},")
    assert read(text) == {"cpi_m_a": A, "cpi_m_b": B}


def test_a_date_given_twice_does_not_make_two_series():
    text = f"date,note,gdp\n{JAN},first,1\n{JAN},second,2\n"
    assert read(text) == {"gdp": [(JAN, 1), (JAN, 2)]}


def test_a_long_file_with_several_fields_names_each():
    text = long("ticker,date,close,volume", "{s},{d},{v},9")
    assert list(read(text)) == ["a", "a_volume", "b", "b_volume"]
    assert list(read(text, columns=("volume",))) == ["a_volume", "b_volume"]


def test_each_series_of_a_long_file_has_its_own_frequency_and_lines():
    series = reading("series,date,value\nA b,2020-01,1\nq,2020Q1,2\na_B,2020-02,3\n").series
    found = [(rows.id, rows.frequency_hint, rows.lines.tolist()) for rows in series]
    assert found == [("a_b", "monthly", [2, 4]), ("q", "quarterly", [3])]


def test_a_row_without_a_series_is_refused():
    error = refusal(f"series,date,value\na,{JAN},1\n,{FEB},2\n")
    assert (error.errors[0]["row"], error.errors[0]["column"]) == (3, "series")


def test_rows_of_fields_and_tickers_name_the_columns_together():
    text = (
        f"Price,Close,Close,Volume,Volume\nTicker,A,B,A,B\nDate,,,,\n{JAN},1,3,8,9\n{FEB},2,4,8,9"
    )
    assert list(read(text)) == ["a", "b", "a_volume", "b_volume"]
    assert read(text, columns=("close",)) == {"a": A, "b": B}
    assert read(text, columns=("B Close",), series="x") == {"x": B}


def test_pairs_keep_their_own_dates():
    text = f"Date,a,Date,b\n{JAN},1,2020-01-30,3\n,,{JAN},4\n"
    assert read(text) == {"a": [(JAN, 1)], "b": [("2020-01-30", 3), (JAN, 4)]}
    assert refusal(text.replace("\n,,", "\n,2,")).errors[0]["row"] == 3


def test_two_unlike_date_columns_need_date_column():
    text = f"start,a,end,b\n2020-01-01,1,{JAN},3\n2020-02-01,2,{FEB},4\n"
    assert refusal(text).errors[0]["field"] == "date_column"
    assert read(text, date_column="End") == {"a": A, "b": B}


def test_an_error_across_names_its_row_and_period():
    error = refusal("Title\nname,2019,2020\na,1,2\nb,3,x\n")
    assert (error.errors[0]["row"], error.errors[0]["column"]) == (4, "2020")
    assert "second table" in refusal("gdp,2019,2020\na,1,2\n\ncpi,2019,2020\nb,3,4\n").detail


def test_a_row_per_year_and_a_column_per_quarter_is_one_series():
    text = "Year,Q1,Q2,Q3,Q4,Annual\n2019,,,,1,9\n2020,2,,,,9\n"
    assert read(text, series="a") == {"a": [("2019-12-31", 1), ("2020-03-31", 2)]}


@pytest.mark.parametrize("header", ["Close", "PX_LAST", "value", "Adj Close", "Volume", "0"])
def test_a_header_that_names_no_series_needs_series(header):
    text = f"Date,{header}\n{JAN},1\n{FEB},2\n"
    assert refusal(text).errors[0]["field"] == "series"
    assert read(text, series="a") == {"a": A}


@pytest.mark.parametrize(
    ("header", "options", "cause"),
    [
        ("a,b", {"columns": ("c",)}, "There are 'a', 'b'"),
        ("a,b", {"series": "x"}, "Choose one"),
        ("a b,A_B", {}, "both be stored"),
        ("a,a", {"columns": ("a",), "series": "x"}, "gives 2"),
    ],
)
def test_columns_must_map_to_series_one_to_one(header, options, cause):
    assert cause in refusal(f"date,{header}\n{JAN},1,2\n", **options).detail


def test_an_exact_header_is_preferred_to_a_similar_one():
    assert read(f"date,Change,Change %\n{JAN},1,3\n", columns=("change%",), series="x") == {
        "x": B[:1]
    }


def vintages_of(text):
    (series,) = reading(text).series
    released = series.available_at.astype("datetime64[D]").astype(str)
    values = np.where(np.isnan(series.values), None, series.values)
    return series, list(zip(series.dates.astype(str), values, released, strict=True))


def test_a_column_per_release_gives_the_changes():
    series, rows = vintages_of(
        f"date\tGDP_20200101\tGDP_20200415\tGDP_20200215\tGDP_20200315\n"
        f"{JAN}\t\t\t1\t1\n{FEB}\t\t3\t\t2\n"
    )
    assert series.id == "gdp"
    assert rows == [
        (JAN, 1, "2020-02-15"),
        (JAN, None, "2020-04-15"),
        (FEB, 2, "2020-03-15"),
        (FEB, 3, "2020-04-15"),
    ]
    assert series.retracted.tolist() == [False, True, False, False]


def test_releases_that_hold_only_changes_withdraw_nothing():
    _, rows = vintages_of(f"date,X_20200215,X_20200315\n{JAN},1,\n{FEB},,2\n")
    assert rows == [(JAN, 1, "2020-02-15"), (FEB, 2, "2020-03-15")]


def test_a_release_named_by_its_quarter_is_known_at_that_quarters_end():
    _, rows = vintages_of("DATE,OUT99Q4,OUT00Q1\n1999:Q3,1,2\n1999:Q4,#N/A,3\n")
    assert [released for _, _, released in rows] == ["1999-12-31", "2000-03-31", "2000-03-31"]


def test_the_start_of_a_real_time_period_is_when_a_value_was_available():
    _, rows = vintages_of(
        "realtime_start,realtime_end,date,gdp\n"
        f"2020-02-15,2020-03-14,{JAN},1\n2020-03-15,9999-12-31,{JAN},2\n"
    )
    assert rows == [(JAN, 1, "2020-02-15"), (JAN, 2, "2020-03-15")]


def test_a_series_may_be_named_like_a_part_of_a_date_or_of_a_long_file():
    text = f"date,DIA,MO,signal,y\n{JAN},280.5,47.5,1,1\n{FEB},254.5,40.5,,2\n"
    assert list(read(text)) == ["dia", "mo", "signal", "y"]


def test_series_alone_takes_the_column_that_is_headed_as_the_value():
    text = f"geo,TIME_PERIOD,OBS_VALUE,DECIMALS\nDE,{JAN},1,2\nDE,{FEB},2,2\n"
    assert read(text, series="a") == {"a": A}


def test_a_code_that_starts_with_a_currency_is_no_number():
    assert list(read(f"Date;D1;Value\n{JAN};EUR1;1.07\n{JAN};USD1;0.97\n")) == ["eur1", "usd1"]
