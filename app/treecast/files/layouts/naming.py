"""The ids under which a table's series are stored."""

from collections.abc import Sequence

from treecast.errors import InvalidInput
from treecast.files import words
from treecast.files.cells import listing, quote
from treecast.files.series import as_id


def join_names(parts: Sequence[str], short: bool) -> str:
    """SPY and Volume give `SPY_Volume`. If `short`, SPY and Close give `SPY`."""
    names = [part for part in parts if words.fold(part) not in words.FIELD]
    fields = [part for part in parts if words.fold(part) in words.FIELD]
    if names and short:
        fields = [field for field in fields if words.fold(field) not in words.MAIN_FIELD]
    return "_".join(names + fields)


def series_ids(names: Sequence[str], series: str | None) -> list[str]:
    """An id for each name, or `series` for the only one."""
    if series is not None:
        if len(names) > 1:
            raise InvalidInput.of(
                "series",
                f"it names one series, and the file gives {len(names):,}: {listing(names)}. "
                "Choose one with `column`, or leave `series` out.",
            )
        names = [series]
    else:
        _refuse_nameless(names)
    ids: dict[str, str] = {}
    for name in names:
        try:
            id = as_id(name)
        except ValueError as error:
            message = f"{quote(name)} cannot name a series: {error}. Pass `column` and `series`."
            raise InvalidInput.of("series", message) from None
        if id in ids:
            raise InvalidInput.of(
                "column",
                f"{quote(ids[id])} and {quote(name)} would both be stored as {quote(id)}. "
                "Rename one, or take one with `column`.",
            )
        ids[id] = name
    return list(ids)


def _refuse_nameless(names: Sequence[str]) -> None:
    """Two files' `Close` must not end up as one series."""
    folded = [words.fold(name) for name in names]
    vague = (words.FIELD if set(folded) <= words.FIELD else words.MAIN_FIELD) - {"y"}
    nameless = [name for name, word in zip(names, folded, strict=True) if word in vague or not word]
    if nameless:
        cause = f"the header {quote(nameless[0])}" if nameless[0] else "a column without a header"
        choice = f" Choose one of {listing(names)} with `column`." if len(names) > 1 else ""
        raise InvalidInput.of(
            "series", f"{cause} names no series. Give its id with `series`.{choice}"
        )
