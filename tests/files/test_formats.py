import io
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pytest
import xlwt

from tests.files.samples import parquet, read, reading, refusal, saved, workbook
from treecast.errors import TooLarge
from treecast.files import limits

DAYS = [date(2020, 1, 30), date(2020, 1, 31)]
A = [("2020-01-30", 1.234), ("2020-01-31", 2.5)]
SHEET = [["date", "a"], [DAYS[0], 1.234], [DAYS[1], 2.5]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_encodings(encoding):
    text = "Date;Zürich €\r\n2020-01-30;£1,234\r\n2020-01-31;£2,5\r\n"
    assert read(text.encode(encoding)) == {"zürich_": A}


@pytest.mark.parametrize(
    "text",
    [
        "date\ta\n2020-01-30\t1.234\n2020-01-31\t2.5",
        "date|a\r2020-01-30|1.234\r2020-01-31|2.5\r",
        "date, a\n2020-01-30, 1.234\r\n2020-01-31, 2.5\n\n\n",
        '"date","a"\n"2020-01-30","1.234"\n"2020-01-31","2.5"\n',
        "sep=;\ndate;a\n2020-01-30;1,234\n2020-01-31;2,5\n",
        "Rates, daily, in percent\n;a\n2020-01-30;1,234\n2020-01-31;2,5\n",
    ],
)
def test_dialects(text):
    assert read(text) == {"a": A}


@pytest.mark.parametrize("delimiter", ";\t|")
@pytest.mark.parametrize(
    "rows",
    [
        "date;a;b\nThu, Jan 30, 2020;1.234;1,000,000.5\nFri, Jan 31, 2020;2.5;2,000,000.5",
        'Rates, daily\n"date";"a";"b"\n30.01.2020;1,234 €;2,5 €\n31.01.2020;2,5 €;3,5 €',
        "date;a;note\n2020-01-30;1.234;w, x, y, z, a, b\n2020-01-31;2.5;w, x, y, z, a, b",
    ],
)
def test_commas_inside_cells_are_not_the_delimiter(rows, delimiter):
    assert read(rows.replace(";", delimiter), columns=("a",)) == {"a": A}


def test_delimiter_settles_what_the_file_does_not():
    text = "date\ta\tw,x,y,z\n2020-01-30\t1.234\t1,2,3,4\n2020-01-31\t2.5\t1,2,3,4\n"
    assert read(text, delimiter="tab", columns=("a",)) == {"a": A}
    assert "`delimiter`" in refusal(text, delimiter="pipe").detail
    assert refusal(parquet({"date": DAYS}), delimiter="tab").errors[0]["field"] == "delimiter"


def test_a_download_that_was_cut_off_is_refused():
    text = "date,a,b\n2020-01-30,101.5,2\n2020-01-31,10"
    assert refusal(text).errors[0]["row"] == 3
    for ending in ("\n", ",", ",\nSource,bank"):
        assert read(text + ending)["a"][-1] == ("2020-01-31", 10)


def test_a_long_file_without_a_header_keeps_its_ids():
    assert list(read("a,2020-01-30,1\nb,2020-01-30,2\n")) == ["a", "b"]


def test_a_workbook_gives_its_first_sheet_with_dates_and_names_the_others():
    content = workbook(Notes=[["Read me"]], Data=SHEET, Years=[["yyyy", "b"], [2020, 7]])
    assert read(content) == {"a": A}
    assert reading(content, sheet="years").report.other_sheets == ["Notes", "Data"]
    assert read(content, sheet="Years") == {"b": [("2020-12-31", 7)]}
    assert "'Notes', 'Data', 'Years'" in refusal(content, sheet="Other").detail


def test_a_stored_number_has_no_doubtful_mark():
    content = workbook(Data=[*SHEET[:2], [datetime.fromisoformat("2020-01-31 16:00"), "2,5"]])
    assert read(content) == {"a": A}


FORMATS = {"0%": True, "0.00%": True, "0.0%;[Red]-0.0%": True, '0.00"%"': False, "0.0\\%": False}


def formatted_xlsx():
    rows = [["date", *"abcde"], [DAYS[0], *[0.0296] * 5]]
    book = openpyxl.load_workbook(io.BytesIO(workbook(Notes=[["Read me"]], Data=rows)))
    for cell, number_format in zip(book["Data"][2][1:], FORMATS, strict=True):
        cell.number_format = number_format
    book["Data"].move_range("A1:F2", rows=2, cols=24)
    return saved(book)


def formatted_xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    sheet.write(1, 0, "2020-01-30")
    sheet.write(0, 0, "date")
    for column, number_format in enumerate(FORMATS, 1):
        sheet.write(0, column, "abcde"[column - 1])
        sheet.write(1, column, 0.0296, xlwt.easyxf(num_format_str=number_format))
    return saved(book)


@pytest.mark.parametrize("make", [formatted_xlsx, formatted_xls])
def test_a_cell_formatted_as_percent_is_its_decimal_and_is_known_to_be(make):
    series = reading(make()).series
    assert [rows.values[0] for rows in series] == [0.0296] * 5
    assert [rows.percent_format for rows in series] == list(FORMATS.values())


def test_a_merged_label_counts_for_each_row_and_a_merged_number_or_header_once():
    book = openpyxl.Workbook()
    rows = [["ticker", "date", "close"], [None, None, "USD"], ["a", DAYS[0], 1.5], [None, DAYS[1]]]
    for row in rows:
        book.active.append(row)
    for cells in ("B1:B2", "A3:A4", "C3:C4"):
        book.active.merge_cells(cells)
    assert read(saved(book)) == {"a": [("2020-01-30", 1.5)]}


def test_a_sheets_error_is_refused_with_the_sheets_row():
    rows = [[], *([None, *row] for row in [*SHEET, [DAYS[1], "#N/A"], [DAYS[1], "#REF!"]])]
    assert [error["row"] for error in refusal(workbook(Data=rows)).errors] == [6]


def test_an_old_workbook():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, (day, value) in enumerate([["Title", ""], *SHEET]):
        sheet.write(row, 0, day, xlwt.easyxf(num_format_str="yyyy-mm-dd"))
        sheet.write(row, 1, value)
    assert read(saved(book)) == {"a": A}


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        ["2020-01-30", "2020-01-31"],
        [20200130, 20200131],
        pd.to_datetime(DAYS),
        pd.to_datetime(DAYS).tz_localize("Asia/Tokyo"),
    ],
)
def test_parquet_dates(dates):
    columns = {"date": pa.array(dates), "a": [Decimal("1.234"), Decimal("2.5")], "b": [[1], [2]]}
    assert read(parquet(columns)) == {"a": A}


def test_parquet_with_delta_encoded_text():
    columns = {"series": ["a", "a"], "date": DAYS, "value": [1.234, 2.5]}
    encoding = {"series": "DELTA_BYTE_ARRAY"}
    assert read(parquet(columns, use_dictionary=False, column_encoding=encoding)) == {"a": A}


def test_parquet_from_pandas():
    frame = pd.DataFrame({"a": [1.234, 2.5]}, index=pd.to_datetime(DAYS))
    assert read(frame.to_parquet()) == {"a": A}
    months = frame.set_axis(pd.period_range("2020-01", periods=2, freq="M"))
    assert read(months.to_parquet()) == {"a": [("2020-01-31", 1.234), ("2020-02-29", 2.5)]}
    rows = pd.DataFrame({"unique_id": pd.Categorical(["a", "a"]), "ds": DAYS})
    assert read(rows.assign(y=[1.234, 2.5]).set_axis([5, 9]).to_parquet()) == {"a": A}
    tickers = frame.assign(b=frame["a"]).rename_axis("Date")
    fields = pd.concat({"Close": tickers, "Open": tickers}, axis=1).to_parquet()
    assert list(read(fields)) == ["a", "b", "a_open", "b_open"]
    assert read(fields, columns=("Close",)) == {"a": A, "b": A}


@pytest.mark.parametrize(
    "content", [workbook(Data=SHEET), parquet({"date": DAYS})], ids=["xlsx", "parquet"]
)
def test_a_cut_file_is_refused(content):
    assert "cannot be" in refusal(content[:-40]).detail


def far_away(cell):
    book = openpyxl.load_workbook(io.BytesIO(workbook(Data=SHEET)))
    book["Data"][cell] = 1
    return saved(book)


def packed_zeros():
    buffer = io.BytesIO(workbook(Data=SHEET))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(2**21))
    return buffer.getvalue()


def repeated_text():
    text = pa.DictionaryArray.from_arrays([0] * 1000, ["x" * 2000])
    return parquet({"series": text}, store_schema=False)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: far_away("XFD1048576"), "far-away"),
        (lambda: far_away("K1000000"), "far-away"),
        (packed_zeros, "unpacked"),
        (repeated_text, "unpacked"),
        (lambda: parquet({"a": pa.nulls(limits.MAX_ROWS + 1, pa.int8())}), "rows"),
        (lambda: "date" + ",a" * limits.MAX_COLUMNS, "columns"),
        (lambda: "date" + ",a" * 10_000 + "\n" * 10_000 + "x", "cells"),
        (lambda: "date,a\n2020-01-01," + "1" * 40_000, "Row 2 has a cell"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, cause, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(TooLarge, match=cause):
        reading(make())
