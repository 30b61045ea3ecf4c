import csv
import io

import numpy as np
import pyarrow as pa

from tests.files.samples import reading
from treecast.files.writing import write_csv
from treecast.terms import RETRACTED


def rows_of(**columns):
    return list(csv.reader(io.StringIO(write_csv(pa.table(columns)).decode(), newline="")))


def test_text_that_a_spreadsheet_would_run_stays_text():
    texts = ["=1+1", "+a", "-a", "@a", " =a", "\ta", '=a,"b"\n']
    assert rows_of(**{"=name": texts}) == [["'=name"], *(["'" + text] for text in texts)]


def test_what_is_unknown_is_empty():
    rows = rows_of(a=[-1.5, np.nan, np.inf, None], b=["-2", None, "x", ""])
    assert rows == [["a", "b"], ["-1.5", "-2"], ["", ""], ["", "x"], ["", ""]]
    assert rows_of(a=pa.array([], pa.float64())) == [["a"]]


def test_an_export_reads_back_unchanged():
    random = np.random.default_rng(0)
    values = random.normal(size=300) * 10.0 ** random.integers(-300, 300, 300)
    values[:3] = [1.234, np.nan, -99.99]
    dates = np.datetime64("0001-01-01") + random.integers(0, 3_652_000, 300)
    instants = dates + random.integers(0, 86_400 * 10**6, 300).astype("timedelta64[us]")
    ids = ["-short", "close", "2020-01"]
    table = {
        "series": pa.array(np.repeat(ids, 100)).dictionary_encode(),
        "date": dates,
        "value": pa.array(values, from_pandas=True).cast(pa.string()).fill_null(RETRACTED),
        "available_at": instants,
    }
    series = reading(write_csv(pa.table(table))).series
    assert [rows.id for rows in series] == ids
    for name, expected in (("values", values), ("dates", dates), ("available_at", instants)):
        read_back = np.concatenate([getattr(rows, name) for rows in series])
        np.testing.assert_array_equal(read_back, expected)
    assert np.flatnonzero(series[0].retracted).tolist() == [1]
