"""Figures, lines and tables. Whatever a user or a server wrote stays text in all of them."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from treecast.contract.base import Notice
from treecast.terms import Verdict

UNKNOWN = "-"

_VERDICT_STYLES: dict[Verdict, str] = {"skill": "green", "negative": "red", "suspicious": "red"}


def printable(text: str) -> str:
    """With each control character spelt out, so that none can steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def plain(value: object, style: str = "") -> Text:
    if isinstance(value, Text):
        return value
    return Text(UNKNOWN if value is None else printable(str(value)), style)


def percent(value: float | None, spec: str = "+.2%") -> str:
    return number(value, spec)


def number(value: float | None, spec: str = "+.3f") -> str:
    return UNKNOWN if value is None else format(value, spec)


def span(bounds: Sequence[float] | None, spec: str = "+.3f") -> str:
    return UNKNOWN if bounds is None else f"{bounds[0]:{spec}} to {bounds[1]:{spec}}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def verdict(word: Verdict) -> Text:
    return plain(word, f"bold {_VERDICT_STYLES.get(word, '')}")


def table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> Table:
    """A header that starts with `>` heads a column of figures, set flush right."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for header in headers:
        figures = header.startswith(">")
        title = plain(header.removeprefix(">"))
        made.add_column(title, justify="right" if figures else "left", overflow="fold")
    for row in rows:
        made.add_row(*map(plain, row))
    return made


def facts(rows: Iterable[tuple[str, object]]) -> Table:
    """A label and a value on each line."""
    made = Table.grid(padding=(0, 2))
    made.add_column(style="dim", no_wrap=True)
    made.add_column(overflow="fold")
    for label, value in rows:
        made.add_row(plain(label), plain(value))
    return made


def warning(notice: Notice) -> Text:
    return Text.assemble(plain(f"{notice.code}: ", "yellow"), plain(notice.message))
