"""The tree, recomputed from all of history at every step."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order, minimum_spanning_tree, shortest_path


def one_sided(values, side="upside"):
    """Each column's part above (or below) its mean; zero where it is missing."""
    signed = values if side == "upside" else -values
    if not np.isnan(signed).any():
        return np.maximum(signed - signed.mean(axis=0), 0)
    return np.fmax(signed - np.nanmean(signed, axis=0), 0)


def similarity(parts, present):
    squares = (parts**2).T @ present  # each column's, over the rows that the other has
    lengths = squares * squares.T
    return np.divide((parts.T @ parts) ** 2, lengths, out=np.zeros_like(lengths), where=lengths > 0)


def rooted_tree(xi):
    """Each vertex's parent, and -1 for the root."""
    # SciPy reads a cost of zero as no edge.
    costs = minimum_spanning_tree(np.triu(2 - xi, 1))
    edges = costs.toarray() > 0
    leaves = (edges | edges.T).sum(axis=1) == 1
    hops = shortest_path(costs, directed=False, unweighted=True)
    to_leaves = (2 * hops - shortest_path(costs, directed=False))[:, leaves].sum(axis=1)
    tied = np.flatnonzero(to_leaves <= to_leaves.min() * (1 + 1e-9) + 1e-13)
    root = tied[hops[tied].sum(axis=1).argmin()]
    return np.maximum(breadth_first_order(costs, root, directed=False)[1], -1)


def trees(values, window, refresh_every, side):
    """Per row from `window`: the row, its usable columns, and the new tree if one is due.

    A tree is the usable columns' one-sided parts, and each one's parent and similarity to it.
    """
    present = ~np.isnan(values)
    varied = np.fmax.accumulate(values) > np.fmin.accumulate(values)
    usable = present & varied & (present.cumsum(axis=0) >= window)
    for row in range(window, len(values)):
        columns, tree = np.flatnonzero(usable[row]), None
        if (row - window) % refresh_every == 0 or (usable[row] != usable[row - 1]).any():
            parts, edges = one_sided(values[: row + 1, columns], side), {}
            if len(columns):
                xi = similarity(parts, present[: row + 1, columns].astype(float))
                for child, parent in enumerate(rooted_tree(xi)):
                    if parent >= 0:
                        edges[columns[child]] = columns[parent], xi[child, parent]
            tree = parts, edges
        yield row, columns, tree


def path_from(attachment, edges, settings):
    path = [attachment]
    while len(path) < settings.max_levels and path[-1] in edges:
        parent, xi = edges[path[-1]]
        if xi < settings.min_similarity:
            break
        path.append(parent)
    return path
