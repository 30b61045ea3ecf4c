"""How large a file may be."""

from treecast.errors import TooLarge

MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 30_000_000
MAX_CELL_BYTES = 32_768
MAX_SERIES = 100_000
MAX_TABLES = 1_000
MAX_HEADER_ROWS = 50
MAX_UNPACKED_BYTES = 512 * 2**20

MAX_SHEET_CELLS = 5_000_000
MAX_SHEET_MEMORY = 2**30
MAX_SHEET_SECONDS = 60


def check_limit(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLarge(
            f"The file has {count:,} {what}, and the limit is {limit:,}. Send it in smaller parts."
        )


def check_shape(rows: int, columns: int) -> None:
    check_limit(rows, MAX_ROWS, "rows")
    check_limit(columns, MAX_COLUMNS, "columns")
    check_limit(rows * columns, MAX_CELLS, "cells")
