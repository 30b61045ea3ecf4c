import numpy as np
import pytest

from treecast.core.simulation import PLANTED_WORLDS, noise_world, planted_world
from treecast.errors import InvalidInput


def correlation(first, second):
    return np.corrcoef(first, second)[0, 1]


@pytest.mark.parametrize("name", PLANTED_WORLDS)
def test_knowing_the_leader_gives_an_ic_of_a_quarter(name):
    world = planted_world(name, seed=1, rows=40_000)
    assert correlation(world.truth[:-1], world.panel.returns[1:]) == pytest.approx(0.25, abs=0.025)


def test_signals_are_related_as_a_tree():
    panel = planted_world("linear", seed=1, rows=40_000).panel
    signal = dict(zip(panel.names, panel.values.T, strict=True))
    assert len(signal) == 23
    assert panel.values.std(axis=0) == pytest.approx(1, abs=0.05)
    assert correlation(signal["a1"][1:], signal["a1"][:-1]) == pytest.approx(0.9, abs=0.01)
    assert correlation(signal["a"], signal["root"]) == pytest.approx(0.6, abs=0.03)
    assert correlation(signal["a1"], signal["a"]) == pytest.approx(0.8, abs=0.03)
    assert correlation(signal["a1"], signal["b1"]) == pytest.approx((0.8 * 0.6) ** 2, abs=0.05)


@pytest.mark.parametrize(("name", "tenure"), [("linear", 250), ("fast", 40)])
def test_the_leader_is_a_child_that_mostly_moves_within_its_family(name, tenure):
    world = planted_world(name, seed=2, rows=80_000)
    columns = np.abs(world.panel.values - world.truth[:, None] / 0.0025).argmin(axis=1)
    leaders = np.array(world.panel.names)[columns]
    families = leaders.astype("U1")
    assert len(set(leaders)) == 16
    assert (leaders[1:] != leaders[:-1]).mean() == pytest.approx(9 / 8 / tenure, rel=0.2)
    assert (families[1:] != families[:-1]).mean() == pytest.approx(1 / 8 / tenure, rel=0.4)


def test_noise_has_clustered_volatility_and_no_direction():
    returns = noise_world(seed=1, rows=40_000).panel.returns
    assert correlation(np.abs(returns[1:]), np.abs(returns[:-1])) > 0.1
    assert correlation(returns[1:], returns[:-1]) == pytest.approx(0, abs=0.03)
    assert returns.std() == pytest.approx(0.01, rel=0.15)


def test_a_seed_fixes_the_world():
    first, again, other = (planted_world("fast", seed, 100).panel for seed in (1, 1, 2))
    assert np.array_equal(first.values, again.values)
    assert np.array_equal(first.returns, again.returns)
    assert not np.array_equal(first.returns, other.returns)


def test_an_unknown_world_is_refused_with_the_known_ones():
    with pytest.raises(InvalidInput, match="linear, fast, negative"):
        planted_world("quadratic", seed=1)
