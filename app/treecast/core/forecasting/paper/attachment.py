"""The signal whose one-sided part has lately moved most with the next return: equation 5."""

import numpy as np

from treecast.core.arrays import Floats, Ints
from treecast.core.forecasting.course import Course
from treecast.core.kernels import kernel
from treecast.core.tree.growth import sign_of
from treecast.core.tree.spanning import TIE


def attachments(course: Course) -> Ints:
    """Per row, the attachment node, or -1. It is renewed with the tree."""
    columns, trees, sign = course.columns, course.trees, sign_of(course.settings.side)
    chosen = np.full(len(trees.rows), -1)
    _attach(
        sign * course.returns,
        sign * columns.values,
        trees.rows,
        sign * columns.means[trees.rows],
        np.where(columns.usable[trees.rows], trees.lengths, np.nan),
        course.window,
        chosen,
    )
    return chosen[trees.in_force]


@kernel
def _attach(
    returns: Floats,
    values: Floats,
    rows: Ints,
    means: Floats,
    lengths: Floats,
    window: int,
    chosen: Ints,
) -> None:
    k = values.shape[1]
    products = np.empty(k)
    for tree in range(1, len(rows)):
        pairs = range(rows[tree] - window, rows[tree])
        total = 0.0
        for row in pairs:
            total += returns[row + 1]
        for i in range(k):
            products[i] = 0.0
        for row in pairs:
            excess = returns[row + 1] - total / window
            if excess > 0:
                for i in range(k):
                    part = values[row, i] - means[tree, i]
                    products[i] += excess * (part if part > 0 else 0.0)
        best = -1.0
        for i in range(k):
            product = 0.0 if lengths[tree, i] == 0 else products[i] / lengths[tree, i]
            if product > best * (1 + TIE):  # never so for NaN, a signal that is left out
                best, chosen[tree] = product, i
