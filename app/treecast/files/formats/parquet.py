"""A Parquet file as a grid: its column names are row 0."""

import re

import numpy as np

# Until this has been imported, the periods that pandas wrote are read as bare counts.
import pandas.core.arrays.arrow.extension_types  # type: ignore[import-not-found]  # noqa: F401
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from treecast.errors import InvalidInput
from treecast.files import limits
from treecast.files.grid import Grid


def read_parquet(content: bytes) -> Grid:
    try:
        table = _read_within_limits(content)
        headers = list(map(_levels, table.column_names))
        depth = max(map(len, headers), default=1)
        parts = []
        for header, column in zip(headers, table.columns, strict=True):
            parts += [pa.array([*header, ""][:depth]), *map(_as_text, column.chunks)]
        text = pa.concat_arrays(parts or [pa.array([], pa.string())])
        text.validate(full=True)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise InvalidInput(f"The Parquet file cannot be read: {str(error)[:200]!r}.") from None
    numeric = [pa.types.is_floating(k) or pa.types.is_decimal(k) for k in table.schema.types]
    lines = np.maximum(np.arange(1 - depth, table.num_rows + 1), 0)
    return Grid.of("parquet", text, lines, np.repeat(numeric, len(lines)))


def _levels(name: str) -> list[str]:
    """pandas writes a header of two rows as "('Close', 'SPY')"."""
    found = re.fullmatch(r"\('([^']*)', '([^']*)'\)", name)
    return list(found.groups()) if found else [name]


def _read_within_limits(content: bytes) -> pa.Table:
    # No column's own metadata is asked for: if it is damaged, pyarrow aborts the process.
    metadata = pq.read_metadata(pa.BufferReader(content))
    groups = [metadata.row_group(index) for index in range(metadata.num_row_groups)]
    limits.check_shape(sum(group.num_rows for group in groups), metadata.num_columns)
    unpacked = sum(group.total_byte_size for group in groups)
    limits.check_limit(unpacked, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")
    names = [field.name for field in metadata.schema.to_arrow_schema() if _is_plain(field.type)]
    try:
        # One long string can fill a million rows, so text stays encoded until it is measured.
        return _read_batches(content, names, encoded=names, rows=2**20)
    except OSError:
        # Delta-encoded text cannot stay encoded. No string is longer than its file.
        rows = max(limits.MAX_UNPACKED_BYTES // max(unpacked, 2**16), 1)
        return _read_batches(content, names, encoded=[], rows=rows)


def _read_batches(content: bytes, names: list[str], encoded: list[str], rows: int) -> pa.Table:
    file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=encoded)
    batches, size = [], 0
    for batch in file.iter_batches(rows, columns=names, use_threads=False):
        batch.validate(full=True)
        size += sum(map(_unpacked_size, batch.columns))
        limits.check_limit(size, limits.MAX_UNPACKED_BYTES, "bytes or more when unpacked")
        batches.append(batch)
    return pa.Table.from_batches(batches) if batches else file.schema_arrow.empty_table()


def _unpacked_size(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type):
        return pc.sum(pc.binary_length(column.dictionary).take(column.indices)).as_py() or 0
    return int(column.nbytes)


def _is_plain(kind: pa.DataType) -> bool:
    return not (pa.types.is_nested(kind) or pa.types.is_fixed_size_binary(kind))


def _as_text(column: pa.Array) -> pa.Array:
    if isinstance(column, pa.ExtensionArray):
        return _periods_as_text(column)
    if pa.types.is_timestamp(column.type):
        # Few differ, and writing one is slow.
        encoded = column.dictionary_encode()
        text = encoded.dictionary.cast(pa.string())
        return pc.replace_substring_regex(text, r" 00:00:00(\.0+)?$", "").take(encoded.indices)
    return column.cast(pa.string())


def _periods_as_text(column: pa.ExtensionArray) -> pa.Array:
    """pandas stores its periods as counts that only it can spell."""
    return pa.array(pa.chunked_array([column]).to_pandas().astype("string"), pa.string())
