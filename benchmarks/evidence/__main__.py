"""`python -m benchmarks.evidence` remakes the tables of docs/evidence.md, in place."""

import argparse
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from threadpoolctl import threadpool_limits

from benchmarks.evidence import markets, simulated
from benchmarks.evidence.page import rewrite, table
from benchmarks.ratios import given_files
from benchmarks.technique_findings import findings
from tests.support.server import Server

PAGE = Path(__file__).parents[2] / "docs" / "evidence.md"
SIMULATED = ["planted", "noise"]
# The techniques' table has columns for given data too, which a run without the files would drop.
ON_FILES = ["equities", "credit", "paper", "techniques"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evidence", description=__doc__)
    parser.add_argument("--targets", type=Path, help="a wide CSV of daily returns, as decimals")
    parser.add_argument("--signals", type=Path, help="a wide CSV of signals, dated when known")
    parser.add_argument("--only", nargs="+", choices=SIMULATED + ON_FILES, help="these tables")
    parser.add_argument("--planted-seeds", type=int, default=5)
    parser.add_argument("--noise-seeds", type=int, default=200)
    parser.add_argument("--page", type=Path, default=PAGE, help="the page to rewrite")
    options = parser.parse_args()
    if (options.targets is None) != (options.signals is None):
        parser.error("give both --targets and --signals, or neither")
    if options.targets:
        os.environ["BENCHMARK_TARGETS"] = str(options.targets)
        os.environ["BENCHMARK_SIGNALS"] = str(options.signals)
    files = given_files()

    with (
        threadpool_limits(1),
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/treecast.db") as server,
    ):

        @cache
        def given() -> markets.Markets:
            if files is None:
                parser.error("that table needs --targets and --signals")
            return markets.Markets.upload(server.api, *files)

        sections: dict[str, Callable[[], str]] = {
            "planted": lambda: simulated.planted(server.api, options.planted_seeds),
            "noise": lambda: simulated.noise(server.api, options.noise_seeds),
            "equities": lambda: markets.equities(given()),
            "credit": lambda: markets.credit(given()),
            "paper": lambda: markets.paper(given()),
            "techniques": _techniques,
        }
        for name in options.only or SIMULATED + (ON_FILES if files else []):
            text = sections[name]()
            rewrite(options.page, name, text)
            print(f"{name}\n\n{text}\n", flush=True)


def _techniques() -> str:
    header, *rows = findings()
    return table(header, rows)


if __name__ == "__main__":
    main()
