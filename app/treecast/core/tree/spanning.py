"""The spanning tree of greatest similarity, and its root."""

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.kernels import kernel

# Closer than this is a tie, so that rounding cannot choose between duplicate signals.
TIE = 1e-9


@kernel
def span(similarity: Floats, usable: Bools, parents: Ints) -> None:
    """Fill in each usable signal's parent, by Prim's algorithm. The others, and the root, get -1.

    The root has the least sum, over the leaves, of the similarity along the path to the leaf.
    Ties go to the fewest hops to all signals, and then to the first column.
    """
    k = len(usable)
    joined = np.empty(k, np.int64)  # in order of joining: a parent comes before its children
    best = np.empty(k)  # the strongest edge into the tree; NaN for a signal that is not waiting
    newest = -1
    for i in range(k - 1, -1, -1):
        parents[i] = -1
        best[i] = -1.0 if usable[i] else np.nan
        newest = i if usable[i] else newest
    size = 0
    while newest >= 0:
        joined[size] = last = newest
        size += 1
        best[last] = np.nan
        newest, strongest = -1, -1.0
        for i in range(k):
            if similarity[last, i] > best[i] + TIE:
                best[i], parents[i] = similarity[last, i], last
            if best[i] > strongest + TIE:
                newest, strongest = i, best[i]
    if size:
        _move_root(similarity, joined[:size], parents)


@kernel
def _move_root(similarity: Floats, joined: Ints, parents: Ints) -> None:
    size, first = len(joined), joined[0]
    scratch = np.empty((5, len(parents)))
    children, leaves, members, cost, hops = (
        scratch[0], scratch[1], scratch[2], scratch[3], scratch[4]
    )  # fmt: skip
    for node in joined:
        children[node] = leaves[node] = members[node] = cost[node] = hops[node] = 0
    for place in range(size - 1, 0, -1):
        node = joined[place]
        parent = parents[node]
        leaves[node] += children[node] == 0
        members[node] += 1
        children[parent] += 1
        leaves[parent] += leaves[node]
        members[parent] += members[node]
        cost[first] += similarity[node, parent] * leaves[node]
    all_leaves = leaves[first] + (children[first] == 1)

    # A step down an edge comes closer to all that hangs below it, and leaves the rest behind.
    least = cost[first]
    for node in joined[1:]:
        parent = parents[node]
        cost[node] = cost[parent] + similarity[node, parent] * (all_leaves - 2 * leaves[node])
        hops[node] = hops[parent] + size - 2 * members[node]
        least = min(least, cost[node])
    root = -1
    for node in joined:
        if cost[node] <= least + TIE * abs(least) and (
            root < 0 or hops[node] < hops[root] or (hops[node] == hops[root] and node < root)
        ):
            root = node

    below = -1
    while root >= 0:
        above = parents[root]
        parents[root] = below
        below, root = root, above
