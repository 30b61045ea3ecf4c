import numpy as np
import pytest

from tests.reference import tree as plain
from tests.support.panels import ragged_panel, random_panel
from treecast.core.tree.columns import Columns
from treecast.core.tree.growth import Trees
from treecast.core.tree.spanning import span


def spanned(xi):
    parents = np.empty(len(xi), np.int64)
    span(np.ascontiguousarray(xi, float), np.ones(len(xi), bool), parents)
    return parents


@pytest.mark.parametrize("side", ["upside", "downside"])
@pytest.mark.parametrize("panel", [random_panel(1, 300, 12), ragged_panel(2), ragged_panel(3)])
def test_every_tree_equals_the_one_recomputed_from_all_history(panel, side):
    trees = Trees.grow(Columns.of(panel, 40), 40, 7, side)
    made = [(row, tree[1]) for row, _, tree in plain.trees(panel.values, 40, 7, side) if tree]
    assert trees.rows[1:].tolist() == [row for row, _ in made]
    for parents, links, (_, edges) in zip(trees.parents[1:], trees.links[1:], made, strict=True):
        children = np.flatnonzero(parents >= 0)
        assert children.tolist() == list(edges)
        assert parents[children].tolist() == [parent for parent, _ in edges.values()]
        assert links[children] == pytest.approx([xi for _, xi in edges.values()], abs=1e-12)


@pytest.mark.parametrize("size", [1, 2, 3, 5, 23, 60])
def test_the_tree_is_scipys_maximum_spanning_tree(size):
    random = np.random.default_rng(size)
    for _ in range(20):
        upper = np.triu(random.random((size, size)), 1)
        assert spanned(upper + upper.T).tolist() == plain.rooted_tree(upper + upper.T).tolist()


def test_an_edge_of_no_similarity_is_an_edge():
    assert spanned(np.zeros((4, 4))).tolist() == [-1, 0, 0, 0]


def test_a_chain_is_rooted_in_its_middle_and_then_by_name():
    def chain(size):
        links = np.diag(np.linspace(0.9, 0.5, size - 1), 1)
        return spanned(links + links.T).tolist()

    assert chain(5) == [1, 2, -1, 2, 3]
    assert chain(4) == [1, -1, 1, 2]


def test_similarity_stays_exact_over_a_long_history():
    panel = random_panel(4, 30_000, 2)
    panel.values[:] = panel.values.cumsum(axis=0) + 1e6
    trees = Trees.grow(Columns.of(panel, 250), 250, 1, "upside")
    xi = plain.similarity(plain.one_sided(panel.values), np.ones(panel.values.shape))
    assert trees.links[-1].max() == pytest.approx(xi[0, 1], abs=1e-10)
