"""What every benchmark reports, and how it takes a time."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Ratio:
    """One piece of work beside its peer, both measured in the same run."""

    work: str
    beside: str
    ratio: float
    must: float | None = None
    aim: float | None = None
    lower_is_better: bool = False
    figures: str = ""  # the two measurements behind the ratio

    def reaches(self, target: float) -> bool:
        return self.ratio <= target if self.lower_is_better else self.ratio >= target


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least of several wall times, since noise only ever adds."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def given_files() -> tuple[Path, Path] | None:
    """Wide CSV files of returns and of signals to use in place of simulated data."""
    targets, signals = os.environ.get("BENCHMARK_TARGETS"), os.environ.get("BENCHMARK_SIGNALS")
    return (Path(targets), Path(signals)) if targets and signals else None
