"""What the calibrated preset promises: it covers, finds what is there, and claims nothing else."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from tests.support.panels import coverage_of, first_rows, random_panel, with_columns, with_signal
from treecast.core.forecasting.cadence import CADENCES
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk
from treecast.core.simulation.noise import noise_world
from treecast.core.simulation.planted import PLANTED_WORLDS, planted_world

SETTINGS = WalkSettings()
NOISE = noise_world(200, 3000).panel


def ic_of(panel, first_row):
    steps = walk(panel, SETTINGS, [1]).steps[1]
    scored = slice(first_row - steps.rows[0], -1)
    return np.corrcoef((steps.estimate - steps.naive)[scored], steps.realized[scored])[0, 1]


@pytest.mark.parametrize("name", PLANTED_WORLDS)
def test_it_finds_most_of_a_planted_relation(name):
    world = planted_world(name, 200)
    possible = np.corrcoef(world.truth[2000:-1], world.panel.returns[2001:])[0, 1]
    assert 0.6 * possible < ic_of(world.panel, 2000) < possible + 0.01


@pytest.mark.parametrize(
    "relation",
    [lambda values: np.sin(2.5 * values[:, 7]), lambda values: values[:, 7::4] @ [1, -1, 1, -1]],
    ids=["a wave", "several signals at once"],
)
def test_it_finds_relations_of_other_kinds(relation):
    panel = noise_world(201, 5000, persistence=0.9).panel
    effect = np.roll(relation(panel.values), 1)
    planted = replace(panel, returns=panel.returns + 0.0025 * effect / effect.std())
    assert ic_of(planted, 2000) > 0.15


def test_it_names_the_leader():
    summary = walk(random_panel(1, 1500), SETTINGS, [1]).forecast.summary(1)
    assert summary.attachment == summary.leaders[0].signal == "s00"
    assert summary.leaders[0].probability > 0.5
    assert sum(leader.probability for leader in summary.leaders) == pytest.approx(1)
    assert summary.estimate == pytest.approx(np.mean([level.estimate for level in summary.levels]))


@pytest.mark.parametrize("coverage", [0.5, 0.9, 0.99])
def test_on_noise_it_covers_and_loses_nothing_to_the_naive_forecast(coverage):
    panels = [noise_world(seed, 5000).panel for seed in range(202, 206)]
    walks = [walk(panel, SETTINGS, [1, 21], coverage=coverage) for panel in panels]
    for horizon, slack in ((1, 0.03), (21, 0.1)):
        steps = [made.steps[horizon] for made in walks]
        covered = np.mean([coverage_of(each) for each in steps])
        assert covered == pytest.approx(coverage, abs=slack * np.sqrt(coverage * (1 - coverage)))
        errors = sum(np.nansum((each.realized - each.estimate) ** 2) for each in steps)
        assert errors < 1.003 * sum(np.nansum((each.realized - each.naive) ** 2) for each in steps)


def test_an_implied_volatility_sharpens_the_intervals():
    random = np.random.default_rng(0)
    volatility = np.exp(lfilter([0.1], [1, -0.98], random.standard_normal(3000)))
    returns = 0.01 * np.roll(volatility, 1) * random.standard_normal(3000)
    alone = replace(with_columns(NOISE, []), returns=returns)
    without, informed = (
        np.nanmean(walk(panel, SETTINGS, [1]).steps[1].crps[500:])
        for panel in (alone, with_signal(alone, "implied", volatility))
    )
    assert informed < 0.995 * without


@pytest.mark.parametrize("frequency", CADENCES)
def test_the_first_forecasts_of_a_short_history_cover(frequency):
    rows = CADENCES[frequency].least_rows + 20
    samples = 0.003 + 0.03 * np.random.default_rng(1).standard_t(5, (100, rows))
    panel = replace(first_rows(with_columns(NOISE, []), rows), frequency=frequency)
    walks = [walk(replace(panel, returns=returns), SETTINGS, [1]) for returns in samples]
    assert np.mean([coverage_of(made.steps[1]) for made in walks]) == pytest.approx(0.9, abs=0.03)


@pytest.mark.parametrize("noise", [1, 0.05])
def test_three_months_of_rally_do_not_become_the_forecast(noise):
    returns = noise * (NOISE.returns[:63] - NOISE.returns[:63].mean()) + 1.3 ** (1 / 63) - 1
    forecast = walk(replace(first_rows(NOISE, 63), returns=returns), SETTINGS, [1]).forecast
    assert 0 < 21 * forecast.summary(1).estimate < 0.005


def test_without_signals_the_estimate_is_the_consensus():
    summary = walk(with_columns(NOISE, []), WalkSettings(naive=0.063), [21]).forecast.summary(21)
    assert summary.estimate == summary.alpha.naive == pytest.approx(0.063 / 12)
    assert summary.alpha.value == summary.alpha.ic == 0


def test_a_steady_return_is_forecast_although_the_naive_one_lags():
    steps = walk(replace(NOISE, returns=2e-4 + NOISE.returns / 1000), SETTINGS, [1]).steps[1]
    assert steps.naive[-1] < 1.2e-4
    assert steps.estimate[-1] == pytest.approx(2e-4, rel=0.05)
    assert coverage_of(steps, 2000) > 0.8


def changed(rows, values):
    returns = NOISE.returns.copy()
    returns[rows] = values
    return replace(NOISE, returns=returns)


@pytest.mark.parametrize(
    "panel",
    [
        changed(np.random.default_rng(2).random(3000) < 0.5, 0),
        changed(np.random.default_rng(3).random(3000) < 0.85, 0),
        changed(slice(0, 900), 0),
        changed(slice(600, 1000), 0),
        changed(slice(0, 1000), NOISE.returns[:1000] / 100),
        changed([1000, 1001], [99, -0.99]),
        changed(1000, 1e9),
    ],
    ids=["half zeros", "mostly zeros", "flat start", "halted", "peg ends", "bad tick", "huge"],
)
def test_odd_returns_leave_the_later_intervals_sound(panel):
    steps = walk(panel, SETTINGS, [1, 21]).steps
    assert coverage_of(steps[1], 1500) == pytest.approx(0.9, abs=0.04)
    assert coverage_of(steps[21], 1500) > 0.8
    assert steps[1].upper[-1] - steps[1].lower[-1] < 0.04
    assert np.isfinite(steps[1].rank[:-1]).all()


def test_a_target_that_seldom_moves_is_flagged():
    monthly_prices = changed(np.arange(3000) % 21 > 0, 0)
    warnings = dict(walk(monthly_prices, SETTINGS, [1]).forecast.warnings)
    assert warnings["flat_target"].startswith("238 of the target's last 250 returns")
