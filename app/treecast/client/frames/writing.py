"""A DataFrame or a Series as Parquet, which the server reads as it would any file."""

from collections.abc import Hashable
from datetime import date
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from treecast.errors import InvalidInput
from treecast.terms import RETRACTED

# Those whose spelling (2020-03, 2020Q1, 2020) names a calendar period and settles the frequency.
_CALENDAR_PERIODS = ("M", "Q-DEC", "Y-DEC")
_DATES = ("datetime64", "datetime", "date", "period")


def write_frame(data: "pd.DataFrame | pd.Series[Any]") -> bytes:
    if isinstance(data, pd.Series):
        data = _as_frame(data)
    if not isinstance(data, pd.DataFrame):
        raise TypeError(
            f"give a DataFrame, a Series, records, a path or bytes, not {type(data).__name__}"
        )
    named = [*_index_columns(data), *((_name(label), each) for label, each in data.items())]
    columns = {name: _as_arrow(column) for name, column in named}
    if len(columns) < len(named):
        names = [name for name, _ in named]
        twice = next(name for name in names if names.count(name) > 1)
        raise InvalidInput(f"The frame has two columns named '{twice}'.")
    if (retracted := columns.get("retracted")) is not None and "value" in columns:
        text = columns["value"].cast(pa.string())
        columns["value"] = pc.if_else(retracted.cast(pa.bool_()).fill_null(False), RETRACTED, text)
        del columns["retracted"]
    sink = pa.BufferOutputStream()
    pq.write_table(pa.table(columns), sink, use_dictionary=False, write_statistics=False)
    return bytes(sink.getvalue())


def _as_frame(series: "pd.Series[Any]") -> pd.DataFrame:
    """A frame's row is named by its date, and a column by its series."""
    frame = series.to_frame("value" if series.name is None else series.name)
    is_row = isinstance(series.name, date | pd.Period) and series.index.inferred_type not in _DATES
    return frame.T if is_row else frame


def _index_columns(frame: pd.DataFrame) -> list[tuple[str, "pd.Series[Any]"]]:
    """The index's levels, but for one that only numbers the rows or repeats a column."""
    index, columns = frame.index, []
    for number in range(index.nlevels):
        level = index.get_level_values(number)
        if level.name in frame.columns:
            continue
        if level.name is not None:
            columns.append((_name(level.name), pd.Series(level)))
        elif level.inferred_type != "integer":
            holds_dates = index.nlevels == 1 or level.inferred_type in _DATES
            columns.append(("date" if holds_dates else "series", pd.Series(level)))
    return columns


def _name(label: Hashable) -> str:
    return "_".join(str(part) for part in label if part) if isinstance(label, tuple) else str(label)


def _as_arrow(column: "pd.Series[Any]") -> pa.Array:
    if isinstance(column.dtype, pd.PeriodDtype):
        periods = pd.PeriodIndex(column)
        # A fiscal 2020Q1 is not the calendar's, so such a period goes by its last day.
        calendar = periods.freqstr in _CALENDAR_PERIODS
        return pa.array(periods.astype("string") if calendar else periods.end_time.normalize())
    if pd.api.types.is_bool_dtype(column):
        column = column.astype("Int8")
    elif column.dtype == object:
        column = column.astype("string")
    try:
        return pa.array(column, from_pandas=True)
    except pa.ArrowException:
        raise InvalidInput(
            f"Convert the {column.dtype} column '{column.name}' to floats."
        ) from None
