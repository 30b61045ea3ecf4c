"""Figures, lines and tables. Whatever a user or a server wrote stays text in all of them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.table import Table
from rich.text import Text

from treecast.terms import Verdict

if TYPE_CHECKING:
    from treecast.contract.base import Notice

UNKNOWN = "-"
GAP = "  "

_VERDICT_STYLES: dict[Verdict, str] = {"skill": "green", "negative": "red", "suspicious": "red"}


def printable(text: str) -> str:
    """With each control character spelt out, so that none can steer the terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def plain(value: object, style: str = "") -> Text:
    return value if isinstance(value, Text) else Text(_written(value), style)


def percent(value: float | None) -> str:
    """A daily return's third decimal counts."""
    return number(value, "+.3%")


def number(value: float | None, spec: str = "+.3f") -> str:
    return UNKNOWN if value is None else format(value, spec)


def span(bounds: Sequence[float] | None, spec: str = "+.3f") -> str:
    return UNKNOWN if bounds is None else f"{bounds[0]:{spec}} to {bounds[1]:{spec}}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def freshness(stale: bool) -> Text:
    return plain("STALE", "bold red") if stale else plain("fresh", "green")


def verdict(word: Verdict) -> Text:
    return plain(word, f"bold {_VERDICT_STYLES.get(word, '')}")


def judgement(word: Verdict, reason: str | None) -> Text:
    return Text.assemble(verdict(word), GAP, plain(reason or ""))


def facts(rows: Iterable[tuple[str, object]]) -> Table:
    """A label and a value on each line."""
    made = Table.grid(padding=(0, len(GAP)))
    made.add_column(style="dim", no_wrap=True)
    made.add_column(overflow="fold")
    for label, value in rows:
        made.add_row(plain(label), plain(value))
    return made


def show_table(
    console: Console, headers: Sequence[str], rows: Sequence[Sequence[object]], empty: str = ""
) -> None:
    """A header that starts with `>` heads figures, set flush right. A row is never cut or folded.

    Rich's own table would take a millisecond a row.
    """
    if not rows:
        console.print(plain(empty))
        return
    cells = [[plain(header.removeprefix(">"), "bold underline") for header in headers], *rows]
    texts = [[_written(cell) for cell in row] for row in cells]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    segments = []
    for row, written in zip(cells, texts, strict=True):
        gap = ""
        for header, width, cell, text in zip(headers, widths, row, written, strict=True):
            padding = " " * (width - cell_len(text))
            before, after = (padding, "") if header.startswith(">") else ("", padding)
            if text:
                style = console.get_style(cell.style) if isinstance(cell, Text) else None
                segments += [Segment(gap + before), Segment(text, style)]
                gap = after + GAP
            else:
                gap += padding + GAP
        segments.append(Segment.line())
    console.print(Segments(segments), crop=False)


def show_warnings(console: Console, notices: Sequence["Notice"]) -> None:
    if notices:
        console.print()
    for notice in notices:
        console.print(Text.assemble(plain(f"{notice.code}: ", "yellow"), plain(notice.message)))


def _written(value: object) -> str:
    return UNKNOWN if value is None else printable(str(value))
