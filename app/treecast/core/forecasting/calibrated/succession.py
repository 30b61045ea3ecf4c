"""How the lead passes from one signal to another: mostly among relatives in the tree."""

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.kernels import kernel

# The chance per row that the lead passes to a parent, child or sibling, and to any signal at all.
PACES: Floats = np.array([(0.004, 0.001), (0.03, 0.004)])
FRESH_START = 1e-4  # the chance per row that the relation and the pace change too


@kernel
def pass_lead(belief: Floats, usable: Bools, parents: Ints) -> int:
    """Move `belief` one row on, to a total of 1, and give the number of usable signals.

    It has a row per signal and a column per kind of lead, among which the paces alternate.
    """
    k, kinds = belief.shape
    # The spare last entry stands for the root's missing parent.
    children = np.zeros(k + 1)
    offered, from_children = np.zeros((k + 1, kinds)), np.zeros((k + 1, kinds))
    mass, near, far = np.zeros(kinds), np.empty(kinds), np.empty(kinds)
    count = 0
    for i in range(k):
        count += usable[i]
        children[parents[i]] += usable[i]
    children[k] = 0
    for i in range(k):
        parent = parents[i]
        each = usable[i] / max(children[i] + children[parent], 1.0)
        for kind in range(kinds):
            mass[kind] += usable[i] * belief[i, kind]
            offered[i, kind] = each * belief[i, kind]
            from_children[parent, kind] += offered[i, kind]

    total = 0.0
    for kind in range(kinds):
        near[kind], far[kind] = PACES[kind % len(PACES), 0], PACES[kind % len(PACES), 1]
        total += mass[kind]
    fresh = (FRESH_START if total else 1.0) / (kinds * count)
    kept = (1 - FRESH_START) / total if total else 0.0
    for i in range(k):
        parent = parents[i]
        has_parent, alone = parent >= 0, count == 1
        for kind in range(kinds):
            beside = offered[parent, kind] + from_children[parent, kind] - offered[i, kind]
            relatives = from_children[i, kind] + has_parent * beside + alone * belief[i, kind]
            moved = (1 - near[kind] - far[kind]) * belief[i, kind] + near[kind] * relatives
            moved += far[kind] * mass[kind] / count
            belief[i, kind] = kept * moved + fresh if usable[i] else 0.0
    return count
