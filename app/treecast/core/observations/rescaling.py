"""Splits, dividend adjustments and rebasings: an upload that moves a series to another base."""

from dataclasses import dataclass

import numpy as np

from treecast.core.arrays import Dates, Floats

# Adjusted closes are often worked out in single precision.
_NOISE = 2e-6
_COARSEST = 0.01
_SAMPLE = 200

_REBASED_VALUES = 6
_LEAST_REBASING = 0.03

_SPLIT_ROUNDING = 0.003
_SOUND_MOVE = 0.2


@dataclass(frozen=True)
class Rescaling:
    factor: float
    start: np.datetime64
    stored: Dates
    omitted: Dates  # stored dates that it would leave on the old base
    spares_vintages: bool = False  # as a correction, it would leave older vintages there


@np.errstate(all="ignore")
def find_rescaling(
    stored: tuple[Dates, Floats], sent: tuple[Dates, Floats], is_price: bool, correct: bool
) -> Rescaling | None:
    """Whether `sent` changes the start of its overlap with `stored` by one factor."""
    (dates, values), (sent_dates, sent_values) = stored, sent
    _, places, rows = np.intersect1d(dates, sent_dates, assume_unique=True, return_indices=True)
    old, new = values[places], sent_values[rows]
    run = _rescaled_run(old, new, is_price) or _rebased_run(old, new)
    if not (run or (is_price and len(old) == 1 and _splits_at_last(stored, sent))):
        return None
    run = run or 1
    start, stop = places[0], places[run - 1] + 1
    # A correction may bring a stretch back to the base of the values before it.
    if start and (not correct or _opens_gap(values[start - 1], old[0], new[0])):
        start = 0
    if run == len(old) and stop < len(dates) and _opens_gap(values[stop], old[-1], new[-1]):
        stop = len(dates)
    factor = float(np.nanmedian(new[:run] / old[:run]))
    return Rescaling(factor, dates[places[0]], dates, np.setdiff1d(dates[start:stop], sent_dates))


def _rescaled_run(old: Floats, new: Floats, is_price: bool) -> int:
    """How many values from the start are the old ones times one factor, to their rounding."""
    usable = np.flatnonzero((old != 0) | (new != 0))
    old, new = old[usable], new[usable]
    if len(old) < 2 or old[0] == new[0]:
        return 0
    ratios = new / old
    slack = np.minimum(_rounding(old) + _rounding(new), _COARSEST) + _NOISE
    lowest = np.maximum.accumulate(ratios * (1 - slack))
    highest = np.minimum.accumulate(ratios * (1 + slack))
    run = int(np.count_nonzero((lowest <= highest) & (lowest > 0) & np.isfinite(highest)))
    if run < 2:
        return 0
    exact = np.ptp(ratios[:run]) < 1e-12
    if lowest[run - 1] <= 1 <= highest[run - 1] and not exact:
        return 0
    old, new = old[:run], new[:run]
    # An ordinary revision often adds one amount to a few levels, which is nearly one factor too.
    by_factor, by_amount = np.std(new - new.sum() / old.sum() * old), np.std(new - old)
    is_factor = np.ptp(old) > 0 and (exact or by_factor < by_amount / 2)
    return int(usable[run - 1]) + 1 if is_factor or (is_price and run > 2) else 0


def _rebased_run(old: Floats, new: Floats) -> int:
    """The same for an index that is revised as it is rebased: the factor dwarfs the revisions."""
    moves = np.log(new / old)
    if len(moves) < _REBASED_VALUES or not np.ptp(old[:_REBASED_VALUES]):
        return 0
    move = np.median(moves[:_REBASED_VALUES])
    run = int(np.logical_and.accumulate(np.abs(moves - move) < abs(move) / 5).sum())
    return run if run >= _REBASED_VALUES and abs(move) > _LEAST_REBASING else 0


def _splits_at_last(stored: tuple[Dates, Floats], sent: tuple[Dates, Floats]) -> bool:
    """Whether a download from the last stored day on has that day's sound price after a split."""
    (dates, values), (sent_dates, sent_values) = stored, sent
    if min(len(dates), len(sent_dates)) < 2 or sent_dates[0] != dates[-1]:
        return False
    before, old, new = values[-2], values[-1], sent_values[0]
    halves = 2 * max(new / old, old / new)
    is_split = halves.round() >= 3 and abs(halves / halves.round() - 1) < _SPLIT_ROUNDING
    return bool(is_split and abs(old / before - 1) < _SOUND_MOVE)


def _rounding(values: Floats) -> Floats:
    """The most by which rounding to the decimals that they show has changed each, relatively."""
    sample = values[:_SAMPLE]
    for decimals in range(9):
        if (np.round(sample, decimals) == sample).all():
            return np.asarray(0.5 * 10.0**-decimals / np.abs(values))
    return np.zeros(len(values))


def _opens_gap(neighbour: float, old: float, new: float) -> bool:
    return bool(abs(np.log(abs(new / neighbour))) > abs(np.log(abs(old / neighbour))))
