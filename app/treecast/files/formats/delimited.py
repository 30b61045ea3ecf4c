"""Delimited text as a grid."""

import itertools
import re
from contextlib import suppress

import chardet
import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from treecast.core.arrays import Ints
from treecast.errors import InvalidInput
from treecast.files.cells import as_bools, row_refusal
from treecast.files.grid import Grid
from treecast.files.limits import check_shape
from treecast.files.values.date_forms import spelt_as_dates
from treecast.terms import Delimiter

_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_DELIMITERS: dict[Delimiter, str] = {"comma": ",", "semicolon": ";", "tab": "\t", "pipe": "|"}
# In a number that another delimiter ends, in prose, and before a date's year.
_INNER_COMMA = re.compile(r'(?<=\d),(?=\d[^\n,]*[;\t|])|(?<=[^\d"]), |, (?=\d{4}\b)')
_SAMPLE_BYTES = 1500
_BLOCK_BYTES = 4 * 2**20


def read_delimited(content: bytes, named: Delimiter | None) -> Grid:
    data = _decode(content).encode()
    ends_in_break = data.endswith((b"\r", b"\n", b"\x1a"))
    data = data.rstrip(b"\r\n\x1a") + b"\n"
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    delimiter = _DELIMITERS[named] if named else _sniff(data)
    line_count = data.count(b"\n")
    table = _parse(data, delimiter, line_count)
    del data
    if not ends_in_break and _is_cut_off(table):
        message = "the file ends in the middle of this row. Download it again, or end the row."
        raise row_refusal(line_count, message)
    text = pa.concat_arrays([chunk for column in table.columns for chunk in column.chunks])
    height = table.num_rows
    del table
    lines = np.arange(1, height + 1)
    if height < line_count:
        lines = _lines_around_breaks(text.fill_null(""), lines, delimiter)
    return Grid.of("csv", text, lines, delimiter=delimiter)


def _decode(content: bytes) -> str:
    found = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))
    with suppress(UnicodeError):
        if found["encoding"] and "\0" not in (text := content.decode(found["encoding"])):
            return text
    raise InvalidInput(
        "The file is not CSV, Excel or Parquet: it holds NUL, or other bytes that are no text "
        "in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
    )


def _sniff(data: bytes) -> str:
    """By the first and last lines: either end alone may be all notes."""
    if len(data) > 2 * _SAMPLE_BYTES:
        head, tail = data[:_SAMPLE_BYTES], data[-_SAMPLE_BYTES:]
        data = (head.rpartition(b"\n")[0] or head) + b"\n" + tail.partition(b"\n")[2]
    sample = _INNER_COMMA.sub(" ", data.decode(errors="ignore"))
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=_DELIMITERS.values())
    return (dialect and dialect.delimiter) or ","


def _parse(data: bytes, delimiter: str, line_count: int) -> pa.Table:
    """Short rows are padded, so the width grows until no row is too long."""
    widths = [1]

    def widen(row: csv.InvalidRow) -> str:
        widths.append(row.actual_columns)
        return "error"

    for attempt in itertools.count(1):
        # Doubling bounds the work on a file whose rows keep growing.
        width = widths[-1] if attempt < 8 else 2 * widths[-1]
        check_shape(line_count, width)
        try:
            return csv.read_csv(
                pa.BufferReader(data),
                csv.ReadOptions(
                    column_names=list(map(str, range(width))),
                    use_threads=False,
                    block_size=min(len(data), _BLOCK_BYTES),
                ),
                csv.ParseOptions(
                    delimiter=delimiter,
                    newlines_in_values=True,
                    ignore_empty_lines=False,
                    pad_short_rows=True,
                    invalid_row_handler=widen,
                ),
                csv.ConvertOptions(default_column_type=pa.string(), check_utf8=False),
            )
        except pa.ArrowInvalid:
            if len(widths) <= attempt:
                break
    raise InvalidInput(
        f"The file has a quote that is never closed, or a row of over {_BLOCK_BYTES >> 20} MiB."
    )


def _is_cut_off(table: pa.Table) -> bool:
    """Whether the last row has a date and a value, but fewer cells than each of those above it."""
    rows = [list(row.values()) for row in table[-10:].to_pylist()]
    *above, last = [[cell for cell in row if cell is not None] for row in rows]
    if not 1 < len(last) < min(map(len, above), default=0):
        return False
    dated = [spelt_as_dates(pa.array(row[: len(last) - 1])) for row in (above[-1], last)]
    return bool(np.logical_and(*dated).any())


def _lines_around_breaks(text: pa.Array, lines: Ints, delimiter: str) -> Ints:
    """Each row's first line, when quoted cells hold line breaks."""
    breaks = pc.count_substring(text, "\n").to_numpy().reshape(-1, len(lines)).sum(axis=0)
    lines = lines + np.cumsum(breaks) - breaks
    row_of_data = rf"\n.*\d.*{re.escape(delimiter)}[-+]?\d|\n.*\d{re.escape(delimiter)}\S"
    swallowed = as_bools(pc.match_substring_regex(text, row_of_data))
    if swallowed.any():
        line = int(lines[swallowed.argmax() % len(lines)])
        message = "a quote opens here and takes in the rows below. Close it, or remove it."
        raise row_refusal(line, message)
    return np.asarray(lines)
