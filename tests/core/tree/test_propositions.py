"""The paper's two propositions, on trees that meet its assumptions."""

import numpy as np
import pytest

from tests.reference.tree import one_sided
from treecast.core.simulation.world import daily_panel, related_signals
from treecast.core.tree.columns import Columns
from treecast.core.tree.growth import Trees


@pytest.fixture(params=range(3))
def families(request):
    """Each parent of several children: its unit column, theirs, and those of the other nodes."""
    values = related_signals(np.random.default_rng(request.param), 3000, 0.5)
    columns = Columns.of(daily_panel(np.zeros(len(values)), values), 2999)
    parents = Trees.grow(columns, 2999, 1, "upside").parents[-1]
    parts = one_sided(columns.values)
    parts /= np.linalg.norm(parts, axis=0)
    heads = [node for node in range(len(parents)) if (parents == node).sum() > 1]
    assert len(heads) == 5
    return [
        (
            parts[:, head],
            parts[:, parents == head],
            parts[:, (parents != head) & (np.arange(len(parents)) != head)],
        )
        for head in heads
    ]


def test_a_parent_is_the_node_closest_to_its_childrens_principal_component(families):
    for parent, children, others in families:
        component = np.abs(np.linalg.svd(children, full_matrices=False)[0][:, 0])
        distances = np.linalg.norm(others - component[:, None], axis=0)
        assert np.linalg.norm(parent - component) < distances.min()


def test_conditioning_on_the_parent_is_best_when_any_child_may_lead(families):
    for parent, children, others in families:
        errors = [
            ((children - np.outer(node, node @ children)) ** 2).sum()
            for node in (parent, *others.T)
        ]
        assert np.argmin(errors) == 0
