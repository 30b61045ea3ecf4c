"""Backtests on given files of daily returns and of signals."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import httpx
import numpy as np

from benchmarks.evidence.page import goals, ic_with_interval, number, percent, span, table
from benchmarks.evidence.runs import Figures, cover_soundly, figures, mean_coverages

HORIZONS = [1, 21]
SCORED = {"from": "1996-01-01", "horizons": HORIZONS, "baselines": ["no_signals", "garch"]}
PAPERS_PERIOD = {"from": "1983-03-01", "to": "2019-12-31"}
# Scored apart from the others, which are taken to be equity indices.
CREDIT = "high_yield"


@dataclass(frozen=True)
class Markets:
    api: httpx.Client
    targets: list[str]
    signals: list[str]

    @classmethod
    def upload(cls, api: httpx.Client, targets: Path, signals: Path) -> Self:
        def ids(file: Path, kind: str) -> list[str]:
            answer = api.post("/observations", content=file.read_bytes(), params={"kind": kind})
            if not answer.is_success:
                raise SystemExit(f"{file}: {answer.json()['detail']}")
            return [series["id"] for series in answer.json()["series"]]

        return cls(api, ids(targets, "return"), ids(signals, "indicator"))

    def backtest(self, target: str, preset: str = "calibrated", **options: object) -> Figures:
        model = {"target": target, "signals": self.signals, "preset": preset}
        return figures(self.api, model, **options)


def equities(markets: Markets) -> str:
    targets = [target for target in markets.targets if target != CREDIT]
    by_target = [markets.backtest(target, **SCORED)["results"] for target in targets]
    columns = [list(results) for results in zip(*by_target, strict=True)]
    means = [_means(results) for results in columns]
    rows = [[figure, *(percent(mean[figure]) for mean in means)] for figure in means[0]]
    described = [_described(results) for results in columns]
    rows += [[figure, *(each[figure] for each in described)] for figure in described[0]]
    header = [f"Mean of {len(targets)} targets", *(f"Horizon {horizon}" for horizon in HORIZONS)]
    ours, garch, alone, r2 = np.transpose([list(mean.values()) for mean in means])
    outcomes = {
        "90% intervals cover 88 to 92%, at every level": all(map(cover_soundly, columns)),
        "CRPS skill at least that of `garch`": all(ours >= garch),
        "R² no lower than −0.3%": all(r2 >= -0.003),
        "Stretch: twice the skill of `garch` at horizon 21": ours[-1] >= 2 * garch[-1],
        "Stretch: the signals add to the skill, at both horizons": all(ours > alone),
    }
    return f"{table(header, rows)}\n\n{goals(outcomes)}"


def _means(results: list[Figures]) -> dict[str, float]:
    def skill_of(baseline: str) -> float:
        return np.mean([result["baselines"][baseline]["crps_skill"] for result in results])

    return {
        "CRPS skill": np.mean([result["crps_skill"] for result in results]),
        "CRPS skill of `garch`": skill_of("garch"),
        "CRPS skill of `no_signals`": skill_of("no_signals"),
        "R²": np.mean([result["r2"] for result in results]),
    }


def _described(results: list[Figures]) -> dict[str, str]:
    overall, *by_level = mean_coverages(results)
    garch = [result["baselines"]["garch"] for result in results]
    verdicts = Counter(result["verdict"] for result in results).most_common()
    return {
        "IC": number(np.mean([result["ic"] or 0 for result in results])),
        "Coverage of 90% intervals": percent(overall, 1),
        "Coverage by level": span(by_level),
        "Coverage by target": span(result["coverage"] for result in results),
        "Coverage of `garch`": percent(np.mean([each["coverage"] for each in garch]), 1),
        "Targets with a better CRPS than `garch`": str(sum(each["gain"] > 0 for each in garch)),
        "Verdicts": ", ".join(f"{count} `{verdict}`" for verdict, count in verdicts),
    }


def credit(markets: Markets) -> str:
    if CREDIT not in markets.targets:
        return f"The file of targets has no column `{CREDIT}`."
    header = ["Horizon", "IC (95% interval)", "IC one row later", "R²", "Coverage", "CRPS skill"]
    rows = [
        [
            result["horizon"],
            ic_with_interval(result),
            number(result["controls"]["delayed"]["ic"]),
            percent(result["r2"]),
            percent(result["coverage"], 1),
            percent(result["crps_skill"]),
            *(percent(baseline["crps_skill"]) for baseline in result["baselines"].values()),
            f"`{result['verdict']}`",
        ]
        for result in markets.backtest(CREDIT, delay_check=True, **SCORED)["results"]
    ]
    return table([*header, "Of `no_signals`", "Of `garch`", "Verdict"], rows)


def paper(markets: Markets) -> str:
    target = "market" if "market" in markets.targets else markets.targets[0]
    options = {"horizons": [1], "baselines": [], "paper_protocol": True, **PAPERS_PERIOD}
    backtest = markets.backtest(target, "paper", **options)
    protocol, daily = backtest["paper_protocol"], backtest["results"][0]["levels"]
    monthly = {
        "IC of each month's summed estimates, as in the paper": "ic",
        f"The same on shuffled returns, mean of {protocol['shuffles']} runs": "shuffled_ic",
        "IC of the estimate made before the month": "start_of_month_ic",
    }
    rows = [
        *(
            [label, *(number(level[field], 2) for level in protocol["levels"])]
            for label, field in monthly.items()
        ),
        ["IC of each day's estimate", *(number(level["ic"], 2) for level in daily)],
        ["Coverage of 90% intervals", *(percent(level["coverage"], 0) for level in daily)],
    ]
    levels = [f"Level {level['level']}" for level in daily]
    return table([f"`{target}`, {protocol['months']} months", *levels], rows)
