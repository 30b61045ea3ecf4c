"""The program that reads one sheet: a workbook on standard input, JSON on standard output.

It runs apart, under a cap on memory, because the library allocates a sheet's whole rectangle
and aborts if it cannot: one far-away cell would end the server. It imports little, to start fast.
"""

import io
import json
import resource
import sys
from contextlib import suppress
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from treecast.files.formats.percent_cells import percent_cells


def read_sheet(content: bytes, wanted: str | int, max_cells: int) -> dict[str, Any]:
    """`wanted` is a name, or a position among the sheets, of which the hidden ones come last."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    sheets.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    names = [sheet.name for sheet in sheets]
    if isinstance(wanted, str):
        folded = [name.strip().casefold() for name in names]
        if wanted.strip().casefold() not in folded:
            return {"names": names}
        wanted = folded.index(wanted.strip().casefold())
    sheet = workbook.get_sheet_by_name(names[wanted], load_merged_cells=True)
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > max_cells:
        raise MemoryError
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if left == right <= last_column:
            _repeat_label(rows[top : bottom + 1], left)
    cells = [cell for column in zip(*rows, strict=True) for cell in column]
    percent = percent_cells(content, sheet.name)
    return {
        "names": names,
        "name": sheet.name,
        "height": len(rows),
        "text": "\0".join(map(_as_text, cells)),
        "numeric": "".join("1" if isinstance(cell, float) else "0" for cell in cells),
        "percent": [c * len(rows) + r for r, c in percent if r < len(rows) and c <= last_column],
    }


def _repeat_label(rows: list[list[Any]], column: int) -> None:
    """A label merged down rows of data, as pandas writes an index, belongs to each of them."""
    has_data = any(isinstance(cell, float) for row in rows for cell in row)
    if has_data and not isinstance(rows[0][column], float):
        for row in rows:
            row[column] = rows[0][column]


def _as_text(cell: object) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell).replace("\0", " ")


def main() -> None:
    wanted, max_cells, max_memory = json.loads(sys.argv[1])
    content = sys.stdin.buffer.read()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # macOS has no such cap, and a lower one may be in force.
        resource.setrlimit(resource.RLIMIT_AS, (max_memory, max_memory))
    sys.stdout.write(json.dumps(read_sheet(content, wanted, max_cells)))


if __name__ == "__main__":
    main()
