import pytest

from tests.files.samples import read, reading, refusal

ROWS = "2020-01-30,1.5,10\n2020-01-31,2.5,20\n"
A, B = [("2020-01-30", 1.5), ("2020-01-31", 2.5)], [("2020-01-30", 10), ("2020-01-31", 20)]

SURROUNDINGS = {
    "title": "Daily rates, in percent\n\ndate,a,b\n" + ROWS,
    "date of export": "Exported,2024-05-01\nRows,2\ndate,a,b\n" + ROWS,
    "date as a title": "2024-05-01\n\ndate,a,b\n" + ROWS,
    "labelled date of export": "Date:,2024-05-01\nSource:,Bank\n\nStichtag,a,b\n" + ROWS,
    "comments": "# made by a script\ndate,a,b\n" + ROWS.replace("\n", "\n# checked\n", 1),
    "no name on the dates": "Notes\n\n,a,b\n" + ROWS,
    "units": "date,a,b\n,USD,%\n" + ROWS,
    "group names": ",Values,\ndate,a,b\n" + ROWS,
    "codes of transforms": "sasdate,a,b\nTransform:,5,2\n" + ROWS,
    "notes under the header": ",a,b\n,Long name,\nDecimals,4,\nUpdated,14.04.2022 16:01,\n" + ROWS,
    "ids last": "TABLE F1\nTitle,Cash,Bill\nUnits,%,%\n\n\nSource,X,X\nSeries ID,a,b\n" + ROWS,
    "descriptions first": "Description,Cash,Bill\nMultiplier:,1,1\nTime Period,a,b\n" + ROWS,
    "sections": '"SERIES"\n"id","label"\n"a","Cash"\n"b","Bill"\n\n"OBSERVATIONS"\ndate,a,b\n'
    + ROWS,
    "footer": "date,a,b\n" + ROWS + "\nCopyright 2024, all rights, reserved, by, us\n1) revised\n",
    "totals": "date,a,b\n" + ROWS + "Total,4,30\n",
    "blank rows": "date,a,b\n" + ROWS.replace("\n", "\n\n  \n,,\n"),
    "header repeated": "date,a,b\n" + ROWS.replace("\n", "\ndate,a,b\n", 1),
    "empty last column": ("date,a,b\n" + ROWS).replace("\n", ",\n"),
    "row numbers": ",date,a,b\n0,2020-01-30,1.5,10\n1,2020-01-31,2.5,20\n",
    "dates last": "a,b,when\n1.5,10,2020-01-30\n2.5,20,2020-01-31\n",
    "two date columns": "DATE,PERIOD,a,b\n2020-01-30,2020Jan,1.5,10\n2020-01-31,2020Jan,2.5,20\n",
    "words beside": "date,a,flag,b\n2020-01-30,1.5,p,10\n2020-01-31,2.5,,20\n",
    "year, month, day": "Year,Month,Day,a,b\n2020,1,30,1.5,10\n2020,1,31,2.5,20\n",
}


@pytest.mark.parametrize("text", SURROUNDINGS.values(), ids=SURROUNDINGS)
def test_the_table_is_found_among_what_surrounds_it(text):
    assert read(text) == {"a": A, "b": B}


@pytest.mark.parametrize("bad", ["oops,3,4", "2020-01-3x,3,4", ",3,4", "01-2020-1,3,4"])
@pytest.mark.parametrize("line", [2, 3, 4])
def test_a_row_without_a_date_is_never_skipped(bad, line):
    lines = ["date,a,b", *ROWS.split()]
    lines.insert(line - 1, bad)
    error = refusal("\n".join(lines))
    assert (error.errors[0]["row"], error.errors[0]["column"]) == (line, "date")


@pytest.mark.parametrize("gap", ["oops,x,y", "oops", "\nAnnual", "oops,x,y\noops,x,y"])
def test_a_bad_row_does_not_cut_the_table(gap):
    assert "not a date" in refusal(f"date,a,b\n{ROWS}{gap}\n2020-02-03,3,4\n").detail


def test_a_file_cut_within_a_date_is_refused():
    assert refusal(f"date,a,b\n{ROWS}2020-02-").errors[0]["row"] == 4


def test_an_unquoted_comma_is_refused_whichever_column_is_taken():
    error = refusal(f"date,a,b\n{ROWS}2020-02-03,1,234.5,30\n", columns=("a",))
    assert error.errors[0]["row"] == 4


def test_rows_are_numbered_as_an_editor_shows_them():
    text = 'Title\n\ndate,a,note\n2020-01-30,1,"two\r\nlines"\n\n2020-01-31,{},\n'
    assert reading(text.format(2)).series[0].lines.tolist() == [4, 7]
    assert refusal(text.format("x")).errors[0]["row"] == 7


def test_an_open_quote_does_not_swallow_the_rows_below():
    for end in ("", '"'):
        text = f'date,a,note\n2020-01-29,1,"5 inch\n2020-01-30,2,\n2020-01-31,3,x{end}\n'
        assert "quote" in refusal(text).detail


def test_the_first_table_is_read_and_the_others_are_named():
    text = ",a\n202001,1\n202002,2\n\n Annual figures\n,a\n 2020,3\n\nCopyright 2021\n"
    assert read(text) == {"a": [("2020-01-31", 1), ("2020-02-29", 2)]}
    assert reading(text).report.other_tables == ["2: Annual figures, rows 7 to 7"]
    assert read(text, table=2) == {"a": [("2020-12-31", 3)]}
    assert "has 2" in refusal(text, table=3).detail


def test_the_report_says_what_was_taken_and_left():
    report = reading("Title\ndate;a;flag\n30.01.2020;1,5;p\n31.01.2020;2,5;\nTotal;4;\n").report
    assert (report.delimiter, report.decimal, report.date_order) == (";", "comma", "day_first")
    assert (report.first_row, report.last_row, report.date_column) == (3, 4, "date")
    assert [(taken.column, taken.series) for taken in report.columns_taken] == [("a", "a")]
    assert report.columns_left == ["flag"]
    assert [note.code for note in report.notes] == ["columns_left", "rows_left"]


def test_a_file_without_a_header_needs_series():
    text = "2020-01-30,1.5\n2020-01-31,2.5\n"
    assert refusal(text).errors[0]["field"] == "series"
    assert read(text, series="a") == {"a": A}
    assert refusal("2020-01-2x,1\n" + text, series="a").errors[0]["row"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("date,a\n", "no rows"),
        ("name,height\nAda,170\n", "no column or row of dates"),
        ("date\n2020-01-01\n", "no column"),
        ("<!DOCTYPE html><p>Too many requests</p>", "web page"),
        ('// rates\n{"observations": []}', "valid JSON"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\x81", "not CSV"),
    ],
)
def test_what_is_no_table_is_refused_by_name(text, cause):
    assert cause in refusal(text).detail


def test_rows_with_neither_date_nor_value_do_not_cut_a_long_table():
    text = "series,date,value\na,2020-01-30,1.5\n\na,,\na,,\n#N/A,#N/A,#N/A\na,2020-01-31,2.5\n"
    assert read(text) == {"a": A}


def test_a_later_header_may_number_its_columns():
    text = ",Low,2\n202001,1,2\n\nEqual weights\n,Low,2\n202001,3,4\n"
    assert read(text, table=2) == {"low": [("2020-01-31", 3)], "2": [("2020-01-31", 4)]}
