"""The API's CSV as a DataFrame whose columns have the same types whatever its rows hold."""

import csv
from datetime import date, datetime
from typing import get_args

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from treecast.contract.base import Reply
from treecast.terms import RETRACTED

# What the server puts before a name that a spreadsheet would run. No id has one of its own.
_GUARD = "'"

_TYPES = {
    float: pa.float64(),
    int: pa.int64(),
    bool: pa.bool_(),
    date: pa.timestamp("us"),
    datetime: pa.timestamp("us", "UTC"),
}


def read_frame(content: bytes, row: type[Reply]) -> pd.DataFrame:
    """`row` gives the types of its fields. Any other column holds floats."""
    header = next(csv.reader([content[: content.index(b"\n")].decode()]))
    names = [name.removeprefix(_GUARD) for name in header]
    types = {name: _type_of(row, name) for name in names}
    table = pyarrow.csv.read_csv(
        pa.BufferReader(content),
        pyarrow.csv.ReadOptions(column_names=names, skip_rows=1),
        convert_options=pyarrow.csv.ConvertOptions(
            column_types=types,
            null_values=["", RETRACTED] if "value" in row.model_fields else [""],
        ),
    )
    columns = [
        _as_text(column) if column.type == pa.string() else column for column in table.columns
    ]
    frame: pd.DataFrame = pa.table(columns, names).to_pandas()
    return frame


def _type_of(row: type[Reply], name: str) -> pa.DataType:
    annotation = row.model_fields[name].annotation if name in row.model_fields else float
    kinds = get_args(annotation) or [annotation]
    return next((_TYPES[kind] for kind in kinds if kind in _TYPES), pa.string())


def _as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(pc.equal(column, ""), None, pc.ascii_ltrim(column, _GUARD))
