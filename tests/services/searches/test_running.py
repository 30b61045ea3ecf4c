from dataclasses import replace
from datetime import UTC, datetime

import numpy as np
import pytest

from benchmarks.search_findings import TRANSFORMS, haystack, history, search_in
from benchmarks.technique_findings import SEEDS
from treecast.contract.models import ModelDefinition
from treecast.core.evaluation.bootstrap import correlation
from treecast.core.simulation.relations import relation_world
from treecast.services.panels.loading import series_panel

SMALL = {"generations": 3, "population": 30}
ANY_TRANSFORM = "mean of 15 rows"


def first_series(world, count=3):
    kept = {"target", world.source, *sorted(world.histories)[:count]}
    return {name: series for name, series in world.histories.items() if name in kept}


@pytest.mark.parametrize(("seed", "transform"), list(zip(SEEDS, TRANSFORMS, strict=True)))
def test_finds_a_hidden_transform_of_one_series_among_twenty(seed, transform):
    world = haystack(seed, transform)
    result = search_in(world.histories, seed=seed)
    best = result.candidates[0]
    assert world.source in best.signal.series_ids
    assert best.holdout_ic >= world.knowing_ic(result) / 2
    assert best.verdict == "skill"


@pytest.mark.parametrize(("seed", "horizon"), list(zip(SEEDS, [1, 1, 5, 21, 21], strict=True)))
def test_claims_nothing_on_noise(seed, horizon):
    world = haystack(seed, ANY_TRANSFORM, ic=0, rows=2500, persistence=0.99)
    own_price = history("price", world.dates, np.cumprod(1 + world.returns), "price")
    result = search_in(world.histories | {"price": own_price}, horizon=horizon, seed=seed)
    assert {candidate.verdict for candidate in result.candidates} == {"no_evidence"}
    assert len(result.candidates) == 10


def test_the_held_out_rows_choose_nothing():
    world = haystack(1, ANY_TRANSFORM, rows=1000)
    random = np.random.default_rng(2)
    other = replace(world, returns=world.returns.copy(), values=world.values.copy())
    other.returns[700:] = random.normal(0, 0.05, 300)
    other.values[700:] = random.normal(0, 100, (300, 20))
    results = [search_in(first_series(each), horizon=5, **SMALL) for each in (world, other)]
    assert results[0].holdout_from == world.dates[700]
    chosen = [[(c.signal, c.direction, c.search_ic) for c in r.candidates] for r in results]
    assert chosen[0] == chosen[1]
    assert results[0].candidates[0].holdout_ic != results[1].candidates[0].holdout_ic


def test_the_seed_decides_a_search():
    histories = first_series(haystack(1, ANY_TRANSFORM, ic=0, rows=600))
    first, again, other = (search_in(histories, seed=seed, **SMALL) for seed in (1, 1, 2))
    assert first == again != other


def test_each_candidate_is_in_a_model_what_it_was_in_the_search():
    histories = first_series(haystack(1, ANY_TRANSFORM, rows=1500))
    candidates = search_in(histories, **SMALL).candidates
    pasted = [candidate.signal.model_dump(mode="json") for candidate in candidates]
    assert any("series" in step for signal in pasted for step in signal["steps"])
    model = ModelDefinition(target="target", signals=pasted)
    panel = series_panel(histories, model, datetime.now(UTC)).panel
    best = candidates[0].direction * panel.values[1050:-1, 0]
    assert correlation(best, panel.returns[1051:]) == pytest.approx(
        candidates[0].holdout_ic, abs=0.01
    )


def test_a_value_is_not_used_before_it_is_published():
    world = haystack(1, ANY_TRANSFORM, ic=0, rows=1000)
    foresight = history("leak", world.dates, np.r_[world.returns[1:], 0])
    late = replace(foresight, available_at=foresight.available_at + np.timedelta64(5, "D"))
    target = {"target": world.histories["target"]}

    def verdicts(series, **options):
        result = search_in(target | {"leak": series}, **SMALL, **options)
        return [candidate.verdict for candidate in result.candidates]

    assert verdicts(foresight)[0] == "suspicious"
    assert set(verdicts(late)) == set(verdicts(foresight, delay=1)) == {"no_evidence"}


def test_series_that_no_signal_can_use_are_passed_over():
    world = haystack(1, ANY_TRANSFORM, rows=600)
    target = {"target": world.histories["target"]}
    flat = history("flat", world.dates, np.ones(600))
    assert search_in(target | {"flat": flat}, **SMALL).candidates == []

    below_zero = history("oil", world.dates, world.values[:, 0], "price")
    candidates = search_in(target | {"oil": below_zero}, **SMALL).candidates
    assert candidates
    assert all(each.signal.steps and each.signal.steps[0].op != "growth" for each in candidates)


def test_a_target_is_not_suspected_of_closing_after_itself():
    panel = relation_world("arima", 1, ic=0.18).panel
    target, twin = (history(name, panel.dates, panel.returns, "return") for name in ("target", "b"))
    histories = {"target": target, "b": twin}
    for series, verdict in (("target", "skill"), ("b", "suspicious")):
        assert search_in(histories, series=[series], **SMALL).candidates[0].verdict == verdict
