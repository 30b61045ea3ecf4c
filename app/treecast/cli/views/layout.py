"""Figures, lines and tables. Whatever a user or a server wrote stays text in all of them."""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.segment import Segment, Segments
from rich.style import StyleType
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


def freshness(stale: bool, instead: str | None = None) -> Text:
    """`instead` stands for "fresh" on what is not the current forecast."""
    if stale:
        return plain("STALE", "bold red")
    return plain("fresh", "green") if instead is None else plain(instead, "cyan")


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

    Rich's own table is too slow for the thousands of rows of a series.
    """
    if not rows:
        console.print(plain(empty))
        return
    cells = zip(*rows, strict=True)
    columns = [_column(console, *each) for each in zip(headers, cells, strict=True)]
    lines = (GAP.join(row).rstrip() + "\n" for row in zip(*columns, strict=True))
    console.print(Segments([Segment("".join(lines))]), crop=False)


def show_warnings(console: Console, notices: Sequence["Notice"]) -> None:
    if notices:
        console.print()
    for notice in notices:
        console.print(Text.assemble(plain(f"{notice.code}: ", "yellow"), plain(notice.message)))


def _column(console: Console, header: str, cells: Sequence[object]) -> list[str]:
    """Its header and cells, each padded and with its colour codes."""

    @cache
    def styled(text: str, style: StyleType) -> str:
        with console.capture() as captured:
            console.print(Text(text, style), end="", soft_wrap=True)
        return captured.get()

    cells = [plain(header.removeprefix(">"), "bold underline"), *cells]
    texts = [_written(cell) for cell in cells]
    lengths = [len(text) if text.isascii() else cell_len(text) for text in texts]
    width = max(lengths)
    shown = (
        (styled(text, cell.style) if isinstance(cell, Text) else text, " " * (width - length))
        for cell, text, length in zip(cells, texts, lengths, strict=True)
    )
    if header.startswith(">"):
        return [padding + text for text, padding in shown]
    return [text + padding for text, padding in shown]


def _written(value: object) -> str:
    return UNKNOWN if value is None else printable(str(value))
