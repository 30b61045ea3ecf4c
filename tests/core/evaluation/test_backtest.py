import tracemalloc
from dataclasses import asdict, fields, replace

import numpy as np
import pytest
import scoringrules

from treecast.core.evaluation.backtest import backtest
from treecast.core.evaluation.plan import Plan
from treecast.core.evaluation.skill import Skill, skill_records
from treecast.core.forecasting.outcomes import outcomes
from treecast.core.forecasting.settings import WalkSettings
from treecast.core.forecasting.walk import walk
from treecast.core.simulation import noise_world, planted_world
from treecast.core.simulation.world import daily_panel

CALIBRATED, PAPER = WalkSettings(), WalkSettings("paper")
PROBABILITIES = np.arange(1, 20) / 20


def first_result(panel, settings=CALIBRATED, **plan):
    return backtest(panel, settings, Plan(**plan)).results[0]


def foreseen(ic, rows=3000):
    """A signal that is correlated `ic` with the next return, and with no other."""
    signal, other, noise = np.random.default_rng(1).standard_normal((3, rows))
    returns = 0.01 * (ic * np.roll(signal, 1) + np.sqrt(1 - ic**2) * noise)
    return daily_panel(returns, np.column_stack([signal, other]), ("us_close", "other"))


def test_each_figure_is_its_plain_definition():
    panel = planted_world("linear", 1, 900).panel
    done = backtest(panel, CALIBRATED, Plan([5], range(400, 800), 0.8, PROBABILITIES.tolist()))
    steps, result = done.walk.steps[5], done.results[0]
    scored = np.isin(steps.rows, range(400, 800))
    realized, naive, estimate = steps.realized[scored], steps.naive[scored], steps.estimate[scored]
    past = [outcomes(panel.returns[: row + 1], 5)[:-5] for row in range(400, 800)]
    historical = np.array([np.quantile(known, PROBABILITIES) for known in past])
    ours, theirs = (
        scoringrules.crps_quantile(realized, quantiles, PROBABILITIES, backend="numpy").mean()
        for quantiles in (steps.quantiles[scored], historical)
    )

    def inside(lower, upper):
        return np.mean((lower <= realized) & (realized <= upper))

    assert result.forecasts == 400
    assert result.ic == pytest.approx(np.corrcoef(estimate - naive, realized - naive)[0, 1])
    errors = np.sum((realized - estimate) ** 2) / np.sum((realized - naive) ** 2)
    assert result.r2 == pytest.approx(1 - errors)
    assert result.coverage == inside(steps.lower[scored], steps.upper[scored])
    assert result.crps == pytest.approx(ours)
    assert result.crps_skill == pytest.approx(1 - ours / theirs)
    assert result.baselines["historical"].crps == pytest.approx(theirs)
    assert result.baselines["historical"].coverage == inside(*historical[:, [1, 17]].T)
    deepest = steps.level_estimate[scored, 3] - naive
    assert result.levels[3].ic == pytest.approx(np.corrcoef(deepest, realized - naive)[0, 1])
    assert result.levels[3].coverage == inside(
        steps.level_lower[scored, 3], steps.level_upper[scored, 3]
    )


@pytest.mark.parametrize("settings", [CALIBRATED, PAPER])
@pytest.mark.parametrize("panel", [noise_world(1, 900).panel, foreseen(0.3)])
def test_a_forecasts_skill_equals_a_default_backtests_figures(panel, settings):
    records = skill_records(panel, settings, walk(panel, settings, [1, 5]))
    for result in backtest(panel, settings, Plan([1, 5])).results:
        figures = {field.name: getattr(result, field.name) for field in fields(Skill)}
        assert asdict(records[result.horizon]) == figures


def test_a_planted_relation_is_skill_that_the_signals_add_and_shuffling_removes():
    result = first_result(planted_world("linear", 1, 4000).panel, shuffles=9)
    assert result.verdict == "skill"
    assert result.baselines["no_signals"].gain_interval[0] > 0
    assert result.controls.delayed.ic > result.ic / 2
    assert abs(result.controls.shuffled.ic) < 0.04
    assert result.controls.shuffled.p_value == 0.1


def test_on_overlapping_noise_with_slow_signals_the_interval_rarely_excludes_zero():
    excluded = {1: 0, 21: 0}
    for seed in range(100):
        panel = noise_world(seed, 1500).panel
        for horizon, skill in skill_records(
            panel, CALIBRATED, walk(panel, CALIBRATED, [1, 21])
        ).items():
            lower, upper = skill.ic_interval or (0, 0)
            excluded[horizon] += lower > 0 or upper < 0
    assert max(excluded.values()) <= 10


def test_tomorrows_return_plus_noise_is_suspicious_whatever_the_delay_says():
    for settings in (CALIBRATED, replace(CALIBRATED, delay=0)):
        result = first_result(foreseen(0.7), settings)
        assert result.verdict == "suspicious"
        assert "leaks" in result.reason


def test_a_leak_that_a_longer_horizon_dilutes_is_still_suspicious_there():
    panel, settings = foreseen(0.3, rows=5000), replace(CALIBRATED, delay=0)
    assert backtest(panel, settings, Plan(horizons=[5])).results[0].verdict == "skill"
    longer, shorter = backtest(panel, settings, Plan(horizons=[5, 1])).results
    assert (longer.verdict, shorter.verdict) == ("suspicious", "suspicious")
    assert "horizon 1" in longer.reason
    assert skill_records(panel, settings, walk(panel, settings, [5, 1]))[5].reason == longer.reason


def test_a_tokyo_target_with_the_same_days_us_close_is_suspicious_until_delay_is_stated():
    tokyo = foreseen(0.17, rows=5000)
    result = first_result(tokyo)
    assert (result.verdict, "`delay`" in result.reason) == ("suspicious", True)
    assert "leaks" not in result.reason
    assert first_result(tokyo, replace(CALIBRATED, delay=1)).verdict == "no_evidence"
    stated = first_result(tokyo, replace(CALIBRATED, delay=0))
    assert (stated.verdict, stated.controls.delayed) == ("skill", None)
    assert first_result(tokyo, delay_check=False).controls.delayed is None
    assert first_result(replace(tokyo, frequency="weekly")).verdict == "skill"


def test_a_signal_made_from_the_target_alone_is_not_suspected_of_closing_late():
    panel = foreseen(0.17, rows=5000)
    assert first_result(panel, own_signals={"other"}).verdict == "suspicious"
    assert first_result(panel, own_signals={"us_close"}).verdict == "skill"
    made = walk(panel, CALIBRATED, [1])
    assert skill_records(panel, CALIBRATED, made, {"us_close"})[1].verdict == "skill"


def test_the_delay_check_can_be_asked_for_without_skill():
    panel = noise_world(1, 600).panel
    assert first_result(panel, PAPER).controls.delayed is None
    later = first_result(panel, replace(PAPER, delay=1))
    assert first_result(panel, PAPER, delay_check=True).controls.delayed.ic == later.ic


@pytest.mark.parametrize("settings", [CALIBRATED, PAPER])
def test_the_baselines_are_the_model_with_one_level_and_with_no_signal(settings):
    panel = planted_world("linear", 1, 900).panel
    baselines = first_result(panel, settings).baselines
    one_level = first_result(panel, replace(settings, max_levels=1))
    no_signal = first_result(daily_panel(panel.returns, panel.values[:, :0], ()), settings)
    for baseline, alone in (
        (baselines["level_0"], one_level),
        (baselines["no_signals"], no_signal),
    ):
        assert (baseline.crps, baseline.coverage) == (alone.crps, alone.coverage)


def test_garch_is_calibrated_on_its_own_kind_of_world_and_beats_historical():
    panel = noise_world(3, 2500).panel
    plan = Plan([1, 5], range(1000, 2500), baselines=["garch"])
    for result in backtest(panel, CALIBRATED, plan).results:
        garch = result.baselines["garch"]
        assert garch.forecasts == result.forecasts
        assert garch.coverage == pytest.approx(0.9, abs=0.03)
        assert garch.crps_skill > 0


def test_no_baseline_sees_beyond_the_last_scored_outcome():
    panel = noise_world(1, 700).panel
    altered = replace(panel, returns=np.r_[panel.returns[:605], panel.returns[605:] * 3])
    plan = {"horizons": [5], "period": range(600), "baselines": ["historical", "garch"]}
    assert first_result(altered, **plan) == first_result(panel, **plan)


def test_the_papers_protocol_finds_as_much_in_shuffled_noise_and_nothing_at_the_start():
    plan = Plan(shuffles=4, paper_protocol=True, baselines=[])
    protocol = backtest(noise_world(1, 5000).panel, CALIBRATED, plan).paper_protocol
    for level in protocol.levels[1:]:
        assert level.ic > 0.2
        assert level.shuffled_ic == pytest.approx(level.ic, abs=0.15)
        assert abs(level.start_of_month_ic) < 0.2


@pytest.mark.parametrize("period", [range(0), range(598, 599), range(599, 600)])
def test_a_period_with_next_to_nothing_in_it_is_too_few(period):
    plan = Plan([1], period, baselines=["historical", "garch"], shuffles=1, paper_protocol=True)
    result = backtest(noise_world(1, 600).panel, CALIBRATED, plan).results[0]
    assert (result.verdict, result.ic, result.forecasts) == ("too_few", None, int(598 in period))


def test_progress_only_rises_and_stays_within_one():
    shares = []
    plan = Plan(baselines=["no_signals", "garch"], shuffles=2, paper_protocol=True)
    backtest(noise_world(1, 600).panel, CALIBRATED, plan, progress=shares.append)
    assert np.diff(shares).min() >= 0
    assert shares[0] == 0
    assert 0.9 < shares[-1] <= 1


@pytest.mark.parametrize("settings", [CALIBRATED, PAPER])
def test_ten_times_the_history_takes_about_ten_times_the_memory(settings):
    """`python -m benchmarks backtests` measures the same of the time."""

    def peak(rows):
        panel = noise_world(1, rows).panel
        tracemalloc.start()
        try:
            backtest(panel, settings, Plan([1, 5]))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(300)  # Compiling takes memory too.
    assert peak(10_000) < 15 * peak(1000)
