"""One-sided similarity of every pair of signals, over an expanding history in linear time.

ξ = (Σ aᵢ·aⱼ)² / (Σ aᵢ² · Σ aⱼ²), where a is the part of a signal above its mean and the sums run
over the rows that both signals have: equation 4 of Feiler and Ajdler.

The means move with every row, so running sums of `a` would not do. The sums kept here are of the
values themselves, over the cells that are above their mean. Each signal's cells are also held in
order of value, so that a moving mean visits just those that it passes.
"""

from typing import NamedTuple, Self

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.kernels import kernel

# For signals i and j, sums over the rows in which both are above their means ...
_BOTH, _OWN, _OTHER, _PRODUCT = range(4)
# ... and over those in which i is above its mean and j has a value.
_ALONE, _ALONE_SUM, _ALONE_SQUARES = range(4, 7)


class Comoments(NamedTuple):
    """A change of side in signal i is booked in `sums[i]` alone, which is contiguous.

    So a pair's sum over both signals is the total of its entries [i, :, j] and [j, :, i].
    """

    values: Floats  # (n, k), zero where missing
    present: Floats  # (n, k) of 0 and 1
    above: Floats  # (n, k) of 0 and 1
    order: Ints  # (k, n) each signal's rows by value, missing ones last
    cut: Ints  # (k,) the first place in `order` that is above the mean
    sums: Floats  # (k, 7, k)

    @classmethod
    def empty(cls, values: Floats) -> Self:
        missing = np.isnan(values)
        k = values.shape[1]
        return cls(
            np.where(missing, 0.0, values),
            1.0 - missing,
            np.zeros(values.shape),
            np.argsort(np.ascontiguousarray(np.where(missing, np.inf, values).T), axis=1),
            np.zeros(k, np.int64),
            np.zeros((k, 7, k)),
        )


@kernel
def advance(state: Comoments, start: int, stop: int, means: Floats) -> None:
    """Move the sums, which hold the rows before `start`, to new `means` and on to row `stop`."""
    values, present, above, order, cut, sums = state
    n, k = values.shape
    for i in range(k):
        place = cut[i]
        while place < n and present[order[i, place], i] and values[order[i, place], i] <= means[i]:
            place += 1
        while place > 0 and values[order[i, place - 1], i] > means[i]:
            place -= 1
        first, last = min(place, cut[i]), max(place, cut[i])
        cut[i] = place

        for candidate in range(first, last + stop - start):
            crossed = candidate < last
            row = order[i, candidate] if crossed else start + candidate - last
            if crossed and row >= start:
                continue
            value = values[row, i]
            sign = present[row, i] * (value > means[i]) - above[row, i]
            if sign == 0:
                continue
            above[row, i] += sign
            for j in range(k):
                both = sign * above[row, j]
                sums[i, _BOTH, j] += both
                sums[i, _OWN, j] += both * value
                sums[i, _OTHER, j] += both * values[row, j]
                sums[i, _PRODUCT, j] += both * value * values[row, j]
            for j in range(k):
                alone = sign * present[row, j]
                sums[i, _ALONE, j] += alone
                sums[i, _ALONE_SUM, j] += alone * value
                sums[i, _ALONE_SQUARES, j] += alone * value * value


@kernel
def measure(sums: Floats, means: Floats, similarity: Floats, squares: Floats) -> None:
    """Fill in ξ, and `squares[i, j]`: Σ aᵢ² over the rows that j has."""
    k = len(means)
    for i in range(k):
        for j in range(k):
            excess = means[i] * sums[i, _ALONE, j] - 2 * sums[i, _ALONE_SUM, j]
            squares[i, j] = sums[i, _ALONE_SQUARES, j] + means[i] * excess
    for i in range(k):
        for j in range(i):
            rows = sums[i, _BOTH, j] + sums[j, _BOTH, i]
            product = (
                (sums[i, _PRODUCT, j] + sums[j, _PRODUCT, i])
                - means[j] * (sums[i, _OWN, j] + sums[j, _OTHER, i])
                - means[i] * (sums[i, _OTHER, j] + sums[j, _OWN, i])
                + means[i] * means[j] * rows
            )
            lengths = squares[i, j] * squares[j, i]
            # The count is exact, where the other sums keep a residue of rounding.
            found = min(product * product / lengths, 1.0) if rows > 0 and lengths > 0 else 0.0
            similarity[i, j] = similarity[j, i] = found
