"""Small files, and what they read as."""

import io

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from treecast.errors import InvalidInput
from treecast.files.reading import read_file
from treecast.files.types import ReadOptions


def reading(content, **options):
    content = content.encode() if isinstance(content, str) else content
    return read_file(content, ReadOptions(**options))


def read(content, **options):
    """{id: [(date, value), …]} in file order, without the missing values."""
    return {
        series.id: [
            (str(date), float(value))
            for date, value in zip(series.dates, series.values, strict=True)
            if not np.isnan(value)
        ]
        for series in reading(content, **options).series
    }


def refusal(content, **options):
    with pytest.raises(InvalidInput) as caught:
        reading(content, **options)
    return caught.value


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def parquet(columns, **options):
    buffer = io.BytesIO()
    pq.write_table(pa.table(columns), buffer, **options)
    return buffer.getvalue()
