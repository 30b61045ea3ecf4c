"""Parsed cells, gathered into series."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from treecast.contract.base import normalise_id
from treecast.core.arrays import Bools, Floats, Instants, Ints
from treecast.errors import InvalidInput
from treecast.files.cells import Cells, distinct, quote, row_refusal
from treecast.files.limits import MAX_SERIES, check_limit
from treecast.files.types import SeriesRows
from treecast.files.values.dates import MONTHS_IN, SPELLINGS, DateColumn
from treecast.files.values.numbers import PERCENT_FORMAT, PERCENT_SIGN
from treecast.terms import Frequency


@dataclass(frozen=True)
class Observed:
    """Rows of observations that are yet to be given a series."""

    dated: DateColumn
    values: Floats
    lines: Ints
    available_at: Instants | None = None
    retracted: Bools | None = None
    percent: Ints | None = None

    def take(self, rows: Ints) -> "Observed":
        return Observed(
            self.dated.take(rows),
            self.values[rows],
            self.lines[rows],
            None if self.available_at is None else self.available_at[rows],
            None if self.retracted is None else self.retracted[rows],
            None if self.percent is None else self.percent[rows],
        )


def read_ids(cells: Cells) -> tuple[list[str], Ints]:
    """The ids in order of first appearance, and each cell's index among them."""
    names, codes = distinct(cells.text)
    check_limit(len(names), MAX_SERIES, "series")
    ids: dict[str, int] = {}
    merged = []
    for code, name in enumerate(names.to_pylist()):
        try:
            merged.append(ids.setdefault(as_id(name), len(ids)))
        except ValueError as error:
            cells.refuse(codes == code, f"cannot name a series: {error}.")
    return list(ids), np.array(merged, dtype=np.int64)[codes]


def as_id(name: str) -> str:
    # An export puts an apostrophe before an id that a spreadsheet would run.
    return normalise_id(name[1:] if name.startswith("'-") else name)


def group_rows(codes: Ints, count: int) -> Iterator[Ints]:
    """The rows of each code from 0 to `count`, in order."""
    narrow = codes.astype(np.min_scalar_type(count))  # NumPy sorts 16 bits in linear time.
    ends = np.cumsum(np.bincount(codes, minlength=count))
    yield from np.split(np.argsort(narrow, kind="stable"), ends[:-1])[:count]


def as_series(
    id: str, column: str, observed: Observed, frequency: Frequency | None = None
) -> SeriesRows:
    spellings = observed.dated.spellings
    if len(spellings) and spellings.min() < spellings.max():
        observed = _of_one_frequency(id, observed, frequency)
    percent = np.zeros(0) if observed.percent is None else observed.percent
    if (signed := percent == PERCENT_SIGN).any():
        bare = ~signed & (np.abs(observed.values) > 0)
        problem = "mixes values with and without a % sign. Write them all one way."
        _refuse_rows(id, observed, min(bare, signed, key=np.sum), problem)
    retracted = observed.retracted
    return SeriesRows(
        id=id,
        column=column,
        dates=observed.dated.dates,
        values=observed.values,
        lines=observed.lines,
        available_at=observed.available_at,
        retracted=retracted if retracted is not None and retracted.any() else None,
        frequency_hint=SPELLINGS[observed.dated.spellings.max(initial=0)],
        percent=bool(signed.any()),
        percent_format=bool((percent == PERCENT_FORMAT).any()),
    )


def _of_one_frequency(id: str, observed: Observed, frequency: Frequency | None) -> Observed:
    """Statistical offices put years, quarters and months in one column."""
    spellings = observed.dated.spellings
    present = np.unique(spellings[~np.isnan(observed.values)])
    periods = [int(spelling) for spelling in present if spelling]
    if len(periods) > 1:
        names = [str(SPELLINGS[spelling]) for spelling in periods]
        if frequency not in names:
            message = f"{quote(id)} has {' and '.join(names)} values. Pass the frequency to take."
            raise InvalidInput.of("frequency", message)
        periods = [SPELLINGS.index(frequency)]
    observed = observed.take(np.flatnonzero(np.isin(spellings, [0, *periods])))
    if periods:
        dates, spelt = observed.dated.dates, observed.dated.spellings > 0
        months = max(MONTHS_IN[periods[0]], 1)
        at_edge = spelt.copy()
        for day in (dates, dates + 1):
            month = day.astype("datetime64[M]")
            at_edge |= (month == day) & (month.astype(np.int64) % months == 0)
        if not at_edge.all():
            problem = "mixes days with longer periods. Write all its dates one way."
            _refuse_rows(id, observed, min(spelt, ~spelt, key=np.sum), problem)
    return observed


def _refuse_rows(id: str, observed: Observed, bad: Bools, problem: str) -> None:
    if bad.any():
        raise row_refusal(int(observed.lines[bad.argmax()]), f"{quote(id)} {problem}")
