"""Markdown tables, and their places in a page."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(f"| {' | '.join(map(str, cells))} |" for cells in lines)


def goals(outcomes: dict[str, bool]) -> str:
    return table(
        ["Goal", "Result"],
        [(goal, "met" if met else "**missed**") for goal, met in outcomes.items()],
    )


def number(value: float | None, digits: int = 3) -> str:
    return "none" if value is None else f"{value:z.{digits}f}".replace("-", "−")


def percent(share: float, digits: int = 2) -> str:
    return f"{number(100 * share, digits)}%"


def span(shares: Iterable[float]) -> str:
    least, *_, most = sorted([*shares] * 2)
    return f"{number(100 * least, 1)} to {percent(most, 1)}"


def ic_with_interval(result: dict[str, Any]) -> str:
    if result["ic"] is None:
        return "none"
    return "{} ({} to {})".format(*map(number, [result["ic"], *result["ic_interval"]]))


def rewrite(page: Path, name: str, text: str) -> None:
    """Replace what stands between `<!-- NAME -->` and `<!-- /NAME -->`."""
    place = re.compile(f"(?<=<!-- {name} -->).*(?=<!-- /{name} -->)", re.DOTALL)
    rewritten, places = place.subn(lambda _: f"\n{text}\n", page.read_text("utf-8"))
    if not places:
        raise SystemExit(f"{page} has no markers for the section '{name}'.")
    page.write_text(rewritten, "utf-8")
