"""Tables as CSV that a spreadsheet opens safely and that reads back unchanged."""

import pyarrow as pa
import pyarrow.compute as pc

# Text that a spreadsheet would run. A plain negative number is harmless and stays a number.
_FORMULA = r"^(\s*[=+\-@]|[\t\r])"
_NEGATIVE_NUMBER = r"^-\d+(\.\d+)?(e[+-]?\d+)?$"
_NEEDS_QUOTES = r'[",\r\n]'


def write_csv(table: pa.Table) -> bytes:
    """Null, NaN and infinity are empty, instants are in UTC, and floats keep every digit."""
    header = ",".join(_as_text(pa.array(table.column_names, pa.string())).to_pylist())
    parts = [header.encode() + b"\n"]
    for batch in table.to_batches(max_chunksize=65_536):
        cells = [pc.fill_null(_as_text(column), "") for column in batch.columns]
        rows = pc.binary_join_element_wise(*cells, ",")
        text = pc.binary_join(pa.ListArray.from_arrays([0, len(rows)], rows), "\n")
        if len(rows):
            parts += [text[0].as_buffer(), b"\n"]
    return b"".join(parts)


def _as_text(column: pa.Array) -> pa.Array:
    kind = column.type
    if pa.types.is_dictionary(kind):
        return _as_text(column.dictionary).take(column.indices)
    if pa.types.is_floating(kind):
        return pc.if_else(pc.is_finite(column), column, None).cast(pa.string())
    if pa.types.is_timestamp(kind):
        text = column.cast(pa.timestamp("us")).cast(pa.string())
        text = pc.replace_substring(pc.binary_replace_slice(text, 10, 11, "T"), ".000000", "")
        return pc.binary_join_element_wise(text, "Z", "")
    if pa.types.is_string(kind) or pa.types.is_large_string(kind):
        return _quoted(_guarded(column.cast(pa.string())))
    return column.cast(pa.string())


def _guarded(text: pa.Array) -> pa.Array:
    runs = pc.and_not(
        pc.match_substring_regex(text, _FORMULA), pc.match_substring_regex(text, _NEGATIVE_NUMBER)
    )
    return pc.if_else(runs, pc.binary_join_element_wise("'", text, ""), text)


def _quoted(text: pa.Array) -> pa.Array:
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
    return pc.if_else(pc.match_substring_regex(text, _NEEDS_QUOTES), quoted, text)
