"""The tree at every step of a walk, and the paths through it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from treecast.core.arrays import Bools, Floats, Ints
from treecast.core.kernels import kernel
from treecast.core.tree.columns import Columns
from treecast.core.tree.similarity import Comoments, advance, measure
from treecast.core.tree.snapshot import Node, Tree
from treecast.core.tree.spanning import span
from treecast.terms import Side

_TREES_PER_REPORT = 200


@dataclass(frozen=True)
class Trees:
    """`m` trees over `k` signals. The first is empty, and stands until row `window`."""

    rows: Ints  # (m,) on which each was made
    in_force: Ints  # (n,) the tree of each row
    parents: Ints  # (m, k) -1 for the root, and for a signal that is left out
    links: Floats  # (m, k) similarity to the parent
    lengths: Floats  # (m, k) of each signal's one-sided part

    @classmethod
    def grow(
        cls,
        columns: Columns,
        window: int,
        refresh_every: int,
        side: Side,
        progress: Callable[[float], None] = lambda _: None,
    ) -> Self:
        """Make a tree every `refresh_every` rows, and whenever a signal joins or drops out."""
        due = np.zeros(len(columns.values), np.bool_)
        due[0] = due[window::refresh_every] = True
        due[1:] |= (columns.usable[1:] != columns.usable[:-1]).any(axis=1)
        rows = np.flatnonzero(due)
        shape = len(rows), len(columns.names)
        trees = cls(rows, due.cumsum() - 1, np.full(shape, -1), np.zeros(shape), np.zeros(shape))
        sign = sign_of(side)
        state, means = Comoments.empty(sign * columns.values), sign * columns.means[rows]
        usable, made = columns.usable[rows], (trees.parents, trees.links, trees.lengths)
        for first in range(1, len(rows), _TREES_PER_REPORT):
            progress(first / len(rows))
            stop = min(first + _TREES_PER_REPORT, len(rows))
            _grow(state, first, stop, rows, means, usable, *made)
        return trees

    def paths(self, attachments: Ints, max_levels: int, min_similarity: float) -> Ints:
        """Per row, the signals from its attachment node towards the root, padded with -1."""
        paths = np.full((len(attachments), max_levels), -1)
        paths[:, 0] = attachments
        for level in range(1, max_levels):
            rows = np.flatnonzero(paths[:, level - 1] >= 0)
            edges = self.in_force[rows], paths[rows, level - 1]
            strong = self.links[edges] >= min_similarity
            paths[rows, level] = np.where(strong, self.parents[edges], -1)
        return paths

    def last(self, columns: Columns, path: Ints) -> Tree:
        names, parents = columns.names, self.parents[-1]

        def node(column: int) -> Node:
            if parents[column] < 0:
                return Node(names[column], None, None, 0)
            depth, above = 0, parents[column]
            while above >= 0:
                depth, above = depth + 1, parents[above]
            return Node(names[column], names[parents[column]], float(self.links[-1, column]), depth)

        nodes = [node(int(column)) for column in np.flatnonzero(columns.usable[-1])]
        nodes.sort(key=lambda node: node.depth)
        named = [names[column] for column in path if column >= 0]
        root, attachment = (nodes[0].signal, named[0]) if nodes else (None, None)
        return Tree(root, attachment, named, nodes, columns.excluded)


def sign_of(side: Side) -> float:
    """The downside of a series is the upside of its negative."""
    return 1.0 if side == "upside" else -1.0


@kernel
def _grow(
    state: Comoments,
    first: int,
    stop: int,
    rows: Ints,
    means: Floats,
    usable: Bools,
    parents: Ints,
    links: Floats,
    lengths: Floats,
) -> None:
    k = means.shape[1]
    similarity, squares = np.zeros((k, k)), np.zeros((k, k))
    for tree in range(first, stop):
        start = rows[tree - 1] + 1 if tree > 1 else 0
        advance(state, start, rows[tree] + 1, means[tree])
        measure(state.sums, means[tree], similarity, squares)
        span(similarity, usable[tree], parents[tree])
        for i in range(k):
            lengths[tree, i] = np.sqrt(max(squares[i, i], 0.0))
            if parents[tree, i] >= 0:
                links[tree, i] = similarity[i, parents[tree, i]]
