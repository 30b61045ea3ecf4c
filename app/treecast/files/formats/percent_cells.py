"""Which cells of a sheet are formatted as percentages: the reader of values does not say."""

import io
import re
from collections.abc import Iterator
from functools import reduce
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import ZipFile

Places = Iterator[tuple[int, int]]
"""Rows and columns, from 0."""

_BUILT_IN = {"9": "0%", "10": "0.00%"}


def percent_cells(content: bytes, sheet_name: str) -> Places:
    find = _in_xlsx if content.startswith(b"PK") else _in_xls
    return find(content, sheet_name)


def _multiplies(number_format: str) -> bool:
    """A % sign that is quoted, escaped or used as padding leaves the number as it is."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _in_xlsx(content: bytes, sheet_name: str) -> Places:
    archive = ZipFile(io.BytesIO(content))
    if not (styles := _percent_styles(archive)):
        return
    row = -1
    for _, element in iterparse(archive.open(_sheet_path(archive, sheet_name))):
        if element.tag.endswith("}row"):
            # A row or a cell that gives no place follows the one before.
            row, column = int(element.get("r", row + 2)) - 1, -1
            for cell in element:
                column = _column_of(cell.attrib["r"]) if cell.get("r") else column + 1
                if cell.get("s", "0") in styles:
                    yield row, column
            element.clear()


def _column_of(place: str) -> int:
    letters = place.rstrip("0123456789").upper()
    return reduce(lambda number, letter: 26 * number + ord(letter) - 64, letters, 0) - 1


def _percent_styles(archive: ZipFile) -> set[str]:
    if "xl/styles.xml" not in archive.namelist():
        return set()
    styles = fromstring(archive.read("xl/styles.xml"))
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    formats = _BUILT_IN | {each.get("numFmtId", ""): each.get("formatCode", "") for each in own}
    return {
        str(index)
        for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if _multiplies(formats.get(style.get("numFmtId", ""), ""))
    }


def _sheet_path(archive: ZipFile, sheet_name: str) -> str:
    sheets = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    sheet = next(each for each in sheets if each.get("name") == sheet_name)
    link = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(each.attrib["Target"] for each in links if each.get("Id") == link)
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _in_xls(content: bytes, sheet_name: str) -> Places:
    import xlrd  # type: ignore[import-untyped]

    book = xlrd.open_workbook(
        file_contents=content,
        formatting_info=True,
        on_demand=True,
        ignore_workbook_corruption=True,
        logfile=io.StringIO(),
    )
    formats = {key for key, each in book.format_map.items() if _multiplies(each.format_str or "")}
    if styles := {index for index, style in enumerate(book.xf_list) if style.format_key in formats}:
        sheet = book.sheet_by_name(sheet_name)
        for row in range(sheet.nrows):
            yield from (
                (row, c) for c, cell in enumerate(sheet.row(row)) if cell.xf_index in styles
            )
