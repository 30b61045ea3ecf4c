"""A relation that was planted must be found, and none must be found in noise."""

from collections import Counter, defaultdict

import httpx
import numpy as np

from benchmarks.evidence.page import goals, number, percent, span, table
from benchmarks.evidence.runs import Figures, cover_soundly, figures, mean_coverages
from benchmarks.peers import lightgbm_forecasts, ridge_forecasts
from tests.support.worlds import upload, upload_panel, upload_signals
from treecast.core.evaluation.bootstrap import correlation
from treecast.core.simulation import PLANTED_WORLDS, noise_world, planted_world

# The method is tuned on seeds below this one.
FIRST_SEED = 1000
FIRST_SCORED_ROW = 2000
# In noise the returns owe nothing to the signals, so one upload of signals can serve many seeds.
SEEDS_PER_SET_OF_SIGNALS = 20
FORECASTERS = ["`calibrated`", "Rolling ridge", "LightGBM", "`paper`", "Told the leader"]


def planted(api: httpx.Client, seeds: int) -> str:
    ics = {
        planting.description: np.mean(
            [_planted_ics(api, name, FIRST_SEED + seed) for seed in range(seeds)], axis=0
        )
        for name, planting in PLANTED_WORLDS.items()
    }
    ics["**Mean**"] = ours, ridge, lightgbm, *_ = np.mean(list(ics.values()), axis=0)
    header = [f"IC, mean of seeds {FIRST_SEED} to {FIRST_SEED + seeds - 1}", *FORECASTERS]
    rows = [[world, *map(number, found)] for world, found in ics.items()]
    outcomes = {
        "A mean IC of 0.165": ours >= 0.165,
        "Above rolling ridge and LightGBM": ours > max(ridge, lightgbm),
        "Stretch: a mean IC of 0.20": ours >= 0.20,
    }
    return f"{table(header, rows)}\n\n{goals(outcomes)}"


def _planted_ics(api: httpx.Client, name: str, seed: int) -> list[float]:
    """One for each of `FORECASTERS`."""
    world = planted_world(name, seed)
    panel = world.panel
    model = upload_panel(api, panel, f"{name}_{seed}")
    options = {"from": str(panel.dates[FIRST_SCORED_ROW]), "horizons": [1], "baselines": []}
    calibrated, paper = (
        figures(api, model | {"preset": preset}, **options)["results"][0]["ic"]
        for preset in ("calibrated", "paper")
    )
    ridge, lightgbm, knowing = (
        correlation(forecasts[FIRST_SCORED_ROW:-1], panel.returns[FIRST_SCORED_ROW + 1 :])
        for forecasts in (ridge_forecasts(panel), lightgbm_forecasts(panel), world.truth)
    )
    return [ic or 0.0 for ic in (calibrated, ridge, lightgbm, paper, knowing)]


def noise(api: httpx.Client, seeds: int) -> str:
    results: dict[int, list[Figures]] = defaultdict(list)
    for seed in range(seeds):
        panel, target = noise_world(FIRST_SEED + seed).panel, f"noise_{seed}"
        if seed % SEEDS_PER_SET_OF_SIGNALS == 0:
            signals = upload_signals(api, panel, target)
        upload(api, panel.dates, {target: panel.returns}, kind="return")
        for result in figures(api, {"target": target, "signals": signals}, baselines=[])["results"]:
            results[result["horizon"]].append(result)
    header = ["Horizon", "Seeds", "`skill`", "`suspicious`", "`negative`", "Interval excludes 0"]
    header += ["Coverage", "Coverage by level", "R²", "CRPS skill"]
    rows = [[horizon, *_noise_cells(each)] for horizon, each in results.items()]
    outcomes = {
        "At each horizon, skill is claimed for at most one seed in 20": all(
            sum(result["verdict"] in ("skill", "suspicious") for result in each) <= seeds / 20
            for each in results.values()
        ),
        "90% intervals cover 88 to 92%, at every level": all(map(cover_soundly, results.values())),
    }
    return f"{table(header, rows)}\n\n{goals(outcomes)}"


def _noise_cells(results: list[Figures]) -> list[object]:
    verdicts = Counter(result["verdict"] for result in results)
    intervals = [result["ic_interval"] for result in results if result["ic_interval"]]
    overall, *by_level = mean_coverages(results)
    return [
        len(results),
        *(verdicts[verdict] for verdict in ("skill", "suspicious", "negative")),
        sum(lower > 0 or upper < 0 for lower, upper in intervals),
        percent(overall, 1),
        span(by_level),
        *(percent(np.mean([result[name] for result in results])) for name in ("r2", "crps_skill")),
    ]
