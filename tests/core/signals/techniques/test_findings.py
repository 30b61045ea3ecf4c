"""Grinold and Kahn's two tests: find nothing in random data, and find what was planted."""

import numpy as np
import pytest

from benchmarks.technique_findings import ROWS, SEEDS, found_in, planted_ics, random_panel
from treecast.services.panels.techniques import TECHNIQUES


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_finds_nothing_in_random_data(technique):
    ics = np.array([found_in(random_panel(seed), technique).ic for seed in SEEDS])
    error = 1 / np.sqrt(ROWS - 250)
    assert np.abs(ics).max() < 3.5 * error
    assert abs(ics.mean()) < 3 * error / np.sqrt(len(SEEDS))


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_reaches_half_the_ic_of_one_who_knows_the_planted_relation(technique):
    for seed in SEEDS:
        found, knowing = planted_ics(technique, seed)
        assert knowing > 0.15
        assert found >= knowing / 2
