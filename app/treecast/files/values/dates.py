"""A column of text as dates. What one cell leaves open is settled by all of them, or refused."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from treecast.contract.files import DateOrder
from treecast.core.arrays import Bools, Dates, Ints
from treecast.files.cells import Cells, as_bools, as_ints, distinct, matches
from treecast.files.values import date_forms
from treecast.terms import Frequency

# A full date says nothing of its series' frequency.
SPELLINGS: tuple[Frequency | None, ...] = (None, "weekly", "monthly", "quarterly", "annual")
MONTHS_IN = np.array([0, 0, 1, 3, 12])
_EXCEL_EPOCH = np.datetime64("1899-12-30")

Parts = defaultdict[str, Ints]
"""By the name of a pattern's group, the number in each text, or -1."""


@dataclass(frozen=True)
class DateColumn:
    dates: Dates
    """As written; a month, quarter or year is its last day, and a week its Friday."""
    spellings: Ints
    """Indices into SPELLINGS."""
    order: DateOrder | None = None

    def take(self, rows: Ints) -> "DateColumn":
        return DateColumn(self.dates[rows], self.spellings[rows], self.order)


def read_dates(cells: Cells, day_first: bool | None = None) -> DateColumn:
    text, codes = distinct(cells.text)
    text = pc.utf8_lower(text)
    if (counted := _read_counts(text)) is not None:
        return counted.take(codes)
    parts = _split(text)
    cells.refuse((parts["year"] < 0)[codes], date_forms.NO_DATE)
    short = parts["year_digits"] == 2
    parts["year"] = np.where(short, _full_year(parts["year"]), parts["year"])
    order = _settle_order(parts, cells, codes, day_first)
    _settle_parts(parts, text, cells, codes)
    _settle_false_months(parts, text, cells, codes)
    column, valid = _assemble(parts, order)
    told = order and day_first is not None
    misfit = f"does not fit day_first={str(day_first).lower()}, or " if told else ""
    cells.refuse(~valid[codes], misfit + "is no date of the calendar.")
    if short.any():
        _check_short_years(parts, cells, codes)
    return column.take(codes)


def _read_counts(text: pa.Array) -> DateColumn | None:
    """Columns of 20201 (a quarter), 43861 (a spreadsheet's day) or 1580428800 (Unix time)."""
    days = np.zeros(len(text), dtype=np.int64)
    if not matches(text, r"\d{5}(\.\d+)?|\d{9,13}").all():
        return None
    number = text.cast(pa.float64()).to_numpy().astype(np.int64)
    if matches(text, date_forms.NUMBERED_QUARTER).all():
        ends = _month_start(number // 10, number % 10 * 3 + 1) - 1
        return DateColumn(ends, days + SPELLINGS.index("quarterly"))
    if matches(text, date_forms.SERIAL_DAY).all():
        # Stata counts its days from 1960 and R from 1970, so today is a smaller number there.
        if _EXCEL_EPOCH + number.max(initial=0) < np.datetime64("1970"):
            return None
        return DateColumn(_EXCEL_EPOCH + number, days)
    if matches(text, date_forms.UNIX_TIME).all() and not matches(text, r"(19|20)\d{8}").all():
        seconds = np.where(number > 10**11, number // 1000, number)
        return DateColumn((seconds // 86_400).astype("datetime64[D]"), days)
    return None


def _split(text: pa.Array) -> Parts:
    parts: Parts = defaultdict(lambda: np.full(len(text), -1))
    left = np.arange(len(text))
    for form in (*date_forms.SPELT, *date_forms.BARE):
        if not len(left):
            break
        found = pc.extract_regex(text.take(left), f"^{form}$")
        fits = as_bools(found.is_valid())
        if not fits.any():
            continue
        found, at, left = found.filter(fits), left[fits], left[~fits]
        for name in found.type.names:
            group = found.field(name)
            if name == "name":
                parts["month"][at] = [date_forms.MONTHS[word] for word in group.to_pylist()]
            elif name != "time":
                digits = parts[f"{name}_digits"][at] = pc.binary_length(group).to_numpy()
                parts[name][at] = np.where(digits, as_ints(group), -1)
    return parts


def _full_year(two_digits: Ints) -> Ints:
    latest = datetime.now(UTC).year + 1
    return latest - (latest - two_digits) % 100


def _settle_order(
    parts: Parts, cells: Cells, codes: Ints, day_first: bool | None
) -> DateOrder | None:
    first, second = parts["first"], parts["second"]
    numbered = first >= 0
    if not numbered.any():
        return None
    if day_first is None:
        days_first, months_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
        if days_first.any() and months_first.any():
            rare, usual = sorted((days_first[codes], months_first[codes]), key=np.sum)
            row, _ = cells.place(int(usual.argmax()))
            cells.refuse(rare, f"has its day and month the other way round from row {row}.")
        day_first = bool(days_first.any())
        if not day_first and not months_first.any():
            cells.refuse(
                ((first != second) & (first <= 12))[codes],
                "can be read with the day or the month first, and no other row settles it. "
                "Pass day_first=true or day_first=false.",
            )
        if day_first and _could_start_with_year(parts):
            raise cells.refusal(
                [0],
                "can be read with the day or the year first. "
                "Pass day_first=true, or write the years in full.",
            )
    parts["day"] = np.where(numbered, first if day_first else second, parts["day"])
    parts["month"] = np.where(numbered, second if day_first else first, parts["month"])
    return "day_first" if day_first else "month_first"


def _could_start_with_year(parts: Parts) -> bool:
    """Whether 24-01-15 and its like lie closer together, or only in order, with the year first."""
    first, last = parts["first"], parts["year"] % 100
    if (parts["year_digits"] != 2).any() or (last > 31).any() or (last == 0).any():
        return False

    def in_order(years: Ints, days: Ints) -> bool:
        steps = np.diff(years * 10_000 + parts["second"] * 100 + days)
        return bool((steps >= 0).all() or (steps <= 0).all())

    only_in_order = in_order(_full_year(first), last) and not in_order(parts["year"], first)
    return bool(np.ptp(first) < np.ptp(last)) or only_in_order


def _settle_parts(parts: Parts, text: pa.Array, cells: Cells, codes: Ints) -> None:
    """2020-3 is a month or a quarter, and 2020.1 may be October without its zero."""
    part = parts["part"]
    given, single = part >= 0, parts["part_digits"] == 1
    if single.any():
        decimal = single & matches(text, r"\d+\.\d")
        if (part[given & ~single] < 10).any() or part[given].max() > 10 > 1 >= part[single].max():
            cells.refuse((decimal & (part > 1))[codes], date_forms.NO_DATE)
            part = np.where(decimal, 10, part)
        elif part.max() == 4 and (part[given] > 0).all() and np.ptp(parts["year"][given]) > 0:
            parts["quarter"] = np.where(given, part, parts["quarter"])
            return
        elif part.max() <= 4 or decimal.any():
            problem = "can be a month or a quarter. Write it as 2024-01 or 2024Q1."
            cells.refuse(single[codes], problem)
    parts["month"] = np.where(given, part, parts["month"])


def _settle_false_months(parts: Parts, text: pa.Array, cells: Cells, codes: Ints) -> None:
    """2019:04, 2020:01 are quarters if the run goes on, and 2008-09, 2009-10 fiscal years."""
    year, month = parts["year"], parts["month"]
    if len(text) >= 3 and (parts["part"] == (year + 1) % 100).all():
        problem = "can be a month or a fiscal year. Write it as 2024M01, or as its last day."
        cells.refuse(np.ones(len(codes), dtype=bool), problem)
    unbroken = len(text) >= 8 and (np.diff(np.sort(4 * year + month)) == 1).all()
    if unbroken and matches(text, r"\d{4}[:.]?0[1-4]").all():
        parts["quarter"], parts["month"] = month, np.full(len(text), -1)


def _month_start(year: Ints, month: Ints | int) -> Dates:
    return ((year - 1970) * 12 + month - 1).astype("datetime64[M]").astype("datetime64[D]")


def _assemble(parts: Parts, order: DateOrder | None) -> tuple[DateColumn, Bools]:
    year, day, week, quarter = (parts[name] for name in ("year", "day", "week", "quarter"))
    spellings = np.select([day >= 0, week >= 0, parts["month"] >= 0, quarter >= 0], range(4), 4)
    month = np.select([parts["month"] >= 0, quarter >= 0], [parts["month"], 3 * quarter], 12)
    start, end = _month_start(year, month), _month_start(year, month + 1) - 1
    dates = np.where(day >= 0, start + (day - 1), end)
    # The first week of a year is the one that holds its first Thursday.
    thursday = np.busday_offset(_month_start(year, 1), 0, "forward", "Thu") + 7 * (week - 1)
    valid = (year >= 1) & (month >= 1) & (month <= 12) & (start <= dates) & (dates <= end)
    valid &= (week < 0) | ((week > 0) & (thursday <= end))
    return DateColumn(np.where(week >= 0, thursday + 1, dates), spellings, order), valid


def _check_short_years(parts: Parts, cells: Cells, codes: Ints) -> None:
    years, months = parts["year"][codes], parts["month"][codes]
    cells.refuse(
        np.abs(np.diff(years, prepend=years[0])) > 80,
        "has a two-digit year whose century is unclear. Write the years in full.",
    )
    # Jan-20, Jan-21, Jan-22 are days without a year sooner than a run of Januaries.
    runs = (np.diff(months) == 0) & (np.diff(years) != 0)
    if (parts["day"] < 0).all() and (months > 0).all() and runs.sum() > len(runs) / 2:
        cells.refuse(
            np.full(len(years), (years % 100 <= 31).all()),
            "can be a month or a day without its year. Write the years in full.",
        )
