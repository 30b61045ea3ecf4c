import pytest

from tests.files.samples import read, reading, refusal


def column(*cells, delimiter=","):
    rows = (f'2020-01-{day:02}{delimiter}"{cell}"\n' for day, cell in enumerate(cells, 1))
    return f"date{delimiter}a\n" + "".join(rows)


def values_of(*cells, delimiter=",", **options):
    return [value for _, value in read(column(*cells, delimiter=delimiter), **options)["a"]]


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *((text, 1234.5) for text in ("1234.5", "+1234.5", "1,234.5", "1.234,5", "1234,5")),
        *((text, 1234.5) for text in ("1 234,5", "1\u202f234,5", "1'234.5", "1.2345E+03")),
        *((text, 1234.5) for text in ("$1,234.50", "1.234,50 €", "US$ 1234.5", "1.2345K")),
        *((text, -0.5) for text in ("-.5", "−0.5", "(0.5)", "0.5-", "-$0.50", "$-0.5", "($0.50)")),
        *((text, -0.5) for text in ("-0.5%", "-0,5 %", "(0.5%)", "$(0.50)", "-0,500")),
        ("43.58B", 43.58e9),
        ("12,34,567", 1234567),
        ("1.234.567", 1234567),
        ("0.1234567890123456789", 0.1234567890123456789),
    ],
)
def test_a_number_is_read_as_written(cell, value):
    assert values_of(cell) == [value]


def test_markers_are_missing_and_never_zero():
    markers = ["", ".", "..", "-", ":", "NA", "n/a", "NaN", "null", "ND", "#N/A", "#N/A N/A"]
    assert values_of(0, *markers) == [0]


def test_missing_adds_a_marker_by_its_text_or_its_value():
    assert values_of(1, "x", "-99.990", missing=("x", "-99.99")) == [1]


def test_a_marker_that_the_title_declares_is_missing_and_another_is_pointed_out():
    text = column(1, -99.99)
    assert read("Missing data are shown as -99.99.\n\n" + text) == {"a": [("2020-01-01", 1)]}
    assert [note.code for note in reading(text).report.notes] == ["possible_missing_marker"]


def test_the_whole_column_settles_the_decimal_mark():
    assert values_of("1,234", "999.5") == [1234, 999.5]
    assert values_of("1,234", "999,5") == [1.234, 999.5]
    assert values_of("1.234", "1.234.567") == [1234, 1234567]
    assert values_of("21.480", "21.620") == [21.48, 21.62]


def test_other_columns_settle_what_a_column_leaves_open():
    text = 'date,a,b\n2020-01-01,"1.234","0,25%"\n'
    assert read(text, columns=("a",)) == {"a": [("2020-01-01", 1234)]}


@pytest.mark.parametrize(("cell", "delimiter"), [("1,234", ","), ("1,234", ";"), ("1.234", ";")])
def test_an_open_decimal_mark_needs_decimal(cell, delimiter):
    assert "decimal=comma" in refusal(column(cell, delimiter=delimiter)).detail
    readings = [values_of(cell, delimiter=delimiter, decimal=mark) for mark in ("point", "comma")]
    assert readings == ([[1234], [1.234]] if "," in cell else [[1.234], [1234]])


@pytest.mark.parametrize("delimiter", ",\t")
def test_dotted_dates_leave_a_point_before_three_digits_open(delimiter):
    text = "Datum,a\n15.01.2024,1.012\n16.01.2024,987\n".replace(",", delimiter)
    assert "decimal=comma" in refusal(text).detail
    assert read(text, decimal="comma") == {"a": [("2024-01-15", 1012), ("2024-01-16", 987)]}


def test_one_slip_does_not_turn_decimals_into_thousands():
    assert "decimal=" in refusal(column(*["1.234"] * 9, "1,5")).detail


@pytest.mark.parametrize(
    "cell",
    ["abc", "about 5", "1e999", "inf", "#DIV/0!", "1.2.3", "1,5", "(5", "--5", "5%", "1 2", "5²"],
)
def test_an_unreadable_cell_is_refused_with_its_row(cell):
    assert refusal(column(1.5, cell, 2.5)).errors[0]["row"] == 3


def test_only_the_columns_taken_need_be_readable():
    text = "date,a,b\n2020-01-01,1,2\n2020-01-02,3,oops\n"
    assert refusal(text).errors[0] | {"message": ""} == {"row": 3, "column": "b", "message": ""}
    assert read(text, columns=("A",)) == {"a": [("2020-01-01", 1), ("2020-01-02", 3)]}


def test_percent_is_recorded_for_each_series():
    series = reading("series,date,value\na,2020-01-01,1.5%\nb,2020-01-01,1.5\n").series
    assert [rows.percent for rows in series] == [True, False]
