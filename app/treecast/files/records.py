"""Observations that arrive as JSON, read by the same rules as a long file's."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.core.arrays import Floats
from treecast.errors import InvalidInput
from treecast.files.cells import Cells
from treecast.files.series import Observed, as_series, group_rows, read_ids
from treecast.files.types import SeriesRows
from treecast.files.values.dates import read_dates
from treecast.files.values.instants import read_instants


def read_records(
    series: Sequence[str],
    dates: Sequence[str],
    values: Floats,
    available_at: Sequence[str | None] | None = None,
    day_first: bool | None = None,
) -> list[SeriesRows]:
    """One entry of each sequence per record. Records are numbered from 1."""
    ids, codes = read_ids(_cells(series, "series"))
    timed = available_at is not None and any(available_at)
    observed = Observed(
        read_dates(_cells(dates, "date"), day_first),
        values,
        np.arange(1, len(values) + 1),
        read_instants(_cells(available_at or (), "available_at"), day_first) if timed else None,
    )
    return [
        as_series(id, "value", observed.take(rows))
        for id, rows in zip(ids, group_rows(codes, len(ids)), strict=True)
    ]


def _cells(texts: Sequence[str | None], field: str) -> Cells:
    try:
        text = pa.array(texts, pa.string())
    except UnicodeEncodeError:
        raise InvalidInput.of(field, "holds text that is not valid Unicode") from None
    return Cells(pc.utf8_trim_whitespace(text.fill_null("")), lambda index: (index + 1, field))
