from dataclasses import replace

import numpy as np
import pytest

from tests.reference.paper import plain_paper_walk
from tests.support.panels import first_rows, ragged_panel, random_panel
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk

SETTINGS = WalkSettings("paper", window=61, refresh_every=5)


@pytest.mark.parametrize(
    ("panel", "changes", "coverage"),
    [
        (random_panel(1, 400, 12), {}, 0.9),
        (random_panel(2), {"side": "downside", "refresh_every": 1, "max_levels": 2}, 0.5),
        (random_panel(3, 400, 12), {"bins": 8, "max_levels": 6, "min_similarity": 0.45}, 0.95),
        (random_panel(4, signals=0), {}, 0.9),
        (ragged_panel(5), {"window": 20}, 0.9),
        (ragged_panel(6), {"bins": 1}, 0.8),
    ],
)
def test_every_step_equals_the_plain_walk(panel, changes, coverage):
    panel = replace(panel, returns=panel.returns.round(4))  # as real returns are, with ties
    settings = replace(SETTINGS, **changes)
    steps = walk(panel, settings, [1], coverage=coverage, detail=True).steps[1]
    plain = plain_paper_walk(panel, settings, coverage)

    def expected(name):
        return np.array([step[name] for step in plain])

    def padded(name):
        levels = np.arange(settings.max_levels)
        return np.array([np.take(step[name], levels, axis=0, mode="clip") for step in plain])

    assert steps.rows[0] == settings.window
    assert steps.attachment.tolist() == expected("attachment").tolist()
    for found, wanted in [
        (steps.estimate, expected("estimate")),
        (np.stack([steps.lower, steps.upper], -1), expected("interval")),
        (steps.level_estimate, padded("level_estimates")),
        (np.stack([steps.level_lower, steps.level_upper], -1), padded("level_intervals")),
    ]:
        np.testing.assert_allclose(found, wanted, atol=1e-14)


def test_an_empty_level_takes_the_sample_below_and_says_so():
    panel, settings = random_panel(7, 120), replace(SETTINGS, bins=12)
    plain, fallbacks = plain_paper_walk(panel, settings), 0
    for rows in range(100, 121):
        levels = walk(first_rows(panel, rows), settings, [1]).forecast.summary(1).levels
        samples = plain[rows - 62]["samples"]
        assert [level.observations for level in levels] == [len(sample) for sample in samples]
        for level, below, sample in zip(levels[1:], samples, samples[1:], strict=False):
            assert level.fallback == (sample is below)
            fallbacks += level.fallback
    assert fallbacks


def test_the_estimate_grows_with_the_horizon_and_the_forecast_warns():
    forecast = walk(random_panel(8), SETTINGS, [21]).forecast
    assert forecast.summary(13).estimate == pytest.approx(13 * forecast.summary(1).estimate)
    assert [code for code, _ in forecast.warnings] == ["narrow_intervals"]
