"""`python -m benchmarks [NAME …]` measures the ratios and prints them as a Markdown table."""

import os
import sys
from importlib import import_module

from benchmarks.ratios import Ratio

NAMES = [
    "serving",
    "ingest",
    "walks",
    "refresh",
    "alphas",
    "techniques",
    "clients",
    "scale",
]


def row(result: Ratio) -> str:
    def target(value: float | None) -> str:
        if value is None:
            return ""
        bound = f"{'≤' if result.lower_is_better else '≥'} {value:g}"
        return bound if result.reaches(value) else f"{bound}, **missed**"

    cells = [result.work, result.beside, f"**{result.ratio:.3g}**", result.figures]
    return f"| {' | '.join([*cells, target(result.must), target(result.aim)])} |"


if __name__ == "__main__":
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
        os.environ[variable] = "1"
    print("| Work | Beside | Ratio | Measured | Must | Aim |\n|---|---|---|---|---|---|")
    for name in sys.argv[1:] or NAMES:
        for result in import_module(f"benchmarks.{name}").measure():
            print(row(result), flush=True)
