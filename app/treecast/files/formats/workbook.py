"""A workbook's sheets as grids."""

import io
import json
import re
import subprocess
import sys
import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.errors import InvalidInput, TooLarge
from treecast.files import limits
from treecast.files.cells import listing, quote
from treecast.files.grid import Grid

_PROGRAM = Path(__file__).with_name("sheet_process.py")
_OUT_OF_MEMORY = re.compile(rb"MemoryError|memory allocation|Cell limit")
_DAMAGED = (
    "The file cannot be opened as a workbook. It may be damaged, be protected by a password, "
    "or be an archive: unpack it, or save it again as xlsx or CSV."
)


@dataclass(frozen=True)
class Sheet:
    name: str
    others: list[str]
    grid: Grid


def read_sheet(content: bytes, wanted: str | int) -> Sheet:
    """The sheet of that name, or at that position."""
    if content.startswith(b"PK"):
        _check_unpacked_size(content)
    answer = json.loads(_run_apart(content, wanted))
    if "name" not in answer:
        message = f"there is no sheet {quote(str(wanted))}. There are {listing(answer['names'])}."
        raise InvalidInput.of("sheet", message)
    numeric = np.frombuffer(answer["numeric"].encode(), dtype="S1") == b"1"
    text = pc.split_pattern(pa.array([answer["text"]]), "\0").flatten()[: len(numeric)]
    grid = Grid.of("excel", text, np.arange(1, answer["height"] + 1), numeric)
    percent = np.zeros_like(numeric)
    percent[answer["percent"]] = True
    grid = replace(grid, percent_format=percent & numeric)
    limits.check_shape(grid.height, grid.width)
    return Sheet(answer["name"], [name for name in answer["names"] if name != answer["name"]], grid)


def _check_unpacked_size(content: bytes) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise InvalidInput(_DAMAGED) from None
    limits.check_limit(size, limits.MAX_UNPACKED_BYTES, "bytes when unpacked")


def _run_apart(content: bytes, wanted: str | int) -> bytes:
    request = json.dumps([wanted, limits.MAX_SHEET_CELLS, limits.MAX_SHEET_MEMORY])
    too_large = TooLarge(
        f"The sheet is too large to read: the limits are {limits.MAX_SHEET_CELLS:,} cells from A1 "
        f"to the last one used, {limits.MAX_SHEET_MEMORY >> 20:,} MiB of memory and "
        f"{limits.MAX_SHEET_SECONDS} seconds. Clear any far-away cell, or save it as CSV."
    )
    try:
        done = subprocess.run(
            [sys.executable, "-P", _PROGRAM, request],
            input=content,
            capture_output=True,
            timeout=limits.MAX_SHEET_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise too_large from None
    if done.returncode:
        raise too_large if _OUT_OF_MEMORY.search(done.stderr) else InvalidInput(_DAMAGED)
    return done.stdout
