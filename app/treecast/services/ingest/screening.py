"""Which of a series' rows can be stored, whatever is there already."""

from dataclasses import dataclass

import numpy as np

from treecast.contract.base import Notice
from treecast.core.observations.definition import Definition
from treecast.core.observations.rows import Rows, one_per_period
from treecast.core.observations.unfinished import in_unfinished_period, refuse_future
from treecast.core.observations.units import plainly_percent
from treecast.errors import InvalidInput
from treecast.files.types import SeriesRows

FIRST_DATE, LAST_DATE = np.datetime64("1000-01-01"), np.datetime64("2999-12-31")


@dataclass(frozen=True)
class Screened:
    rows: Rows  # one per period and instant, in order
    repeats: int
    warnings: list[Notice]


def screen(
    series: Definition, read: SeriesRows, available_at: np.datetime64, now: np.datetime64
) -> Screened:
    """`available_at`, which may be NaT, is the time of the rows that give none."""
    times = np.full(len(read.dates), available_at)
    if read.available_at is not None:
        times = np.where(np.isnat(read.available_at), times, read.available_at)
    rows = Rows(read.dates, read.values, times, read.lines)
    present = ~np.isnan(rows.values)
    if read.retracted is not None:
        present |= read.retracted
    if not present.all():
        rows = rows.take(present)
    _refuse_far_dates(series, rows)

    warnings = []
    if series.kind != "indicator":
        today = now.astype("datetime64[D]")
        refuse_future(series, rows, today, read.frequency_hint)
        unfinished = in_unfinished_period(rows.dates, series.frequency, today, read.frequency_hint)
        if unfinished.any():
            message = (
                f"The last period of '{series.id}', dated {rows.dates[unfinished].max()}, is "
                "unfinished and was skipped. Send it once it has ended, or date it by its last day."
            )
            warnings.append(Notice(code="unfinished_period", message=message))
            rows = rows.take(~unfinished)
    if series.kind == "return" and series.unit == "decimal":
        warnings += _check_decimal(series, rows, read.percent)
    if series.unit == "percent" and read.percent_format:
        raise InvalidInput.of(
            "unit",
            f"'{series.id}' is in percent, but its cells are formatted as percentages and so hold "
            "decimals (0.0296 shows as 2.96%). Send a new series with unit=decimal, or save the "
            "sheet as CSV",
        )

    kept, repeats = one_per_period(series, rows)
    if outdone := len(rows) - len(kept) - repeats:
        message = (
            f"'{series.id}' is {series.frequency}, so the latest date of each period stands, and "
            f"{outdone:,} of its rows were skipped."
        )
        warnings.append(Notice(code="dates_share_period", message=message))
    return Screened(kept, repeats, warnings)


def _refuse_far_dates(series: Definition, rows: Rows) -> None:
    far = (rows.dates < FIRST_DATE) | (rows.dates > LAST_DATE)
    if far.any():
        rows.refuse(
            far,
            f"Row {rows.lines[far][0]}: the date {rows.dates[far][0]} of '{series.id}' lies "
            f"outside {FIRST_DATE} to {LAST_DATE}.",
        )


def _check_decimal(series: Definition, rows: Rows, with_signs: bool) -> list[Notice]:
    if with_signs or plainly_percent(rows.values, series.frequency):
        cause = "carry % signs" if with_signs else "are too large to be decimals (0.01 is 1%)"
        raise InvalidInput.of(
            "unit",
            f"the returns of '{series.id}' {cause}. Send a new series with unit=percent, or "
            "divide the values by 100",
        )
    extreme = np.abs(rows.values) >= 1
    if not extreme.any():
        return []
    message = (
        f"The return of '{series.id}' on {rows.dates[extreme][0]} is {rows.values[extreme][0]}, "
        "where 1 is 100%. If it is in percent, divide it by 100 and send it with "
        "on_conflict=correct."
    )
    return [Notice(code="extreme_return", message=message)]
