"""A backtest through the API, on ten times the history."""

import tempfile

import httpx

from benchmarks.ratios import Ratio, best_seconds
from tests.support.server import Server
from tests.support.worlds import run_backtest, upload_panel
from treecast.core.simulation import noise_world

USUAL_ROWS = 12_000


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/db") as server:
        usual, long = (
            upload_panel(server.api, noise_world(0, rows).panel, f"rows_{rows}")
            for rows in (USUAL_ROWS, 10 * USUAL_ROWS)
        )
        return [_growth(server.api, usual, long, preset) for preset in ("calibrated", "paper")]


def _growth(api: httpx.Client, usual: dict, long: dict, preset: str) -> Ratio:
    def seconds(model: dict) -> float:
        return best_seconds(lambda: run_backtest(api, model | {"preset": preset}), repeats=2)

    before, after = seconds(usual), seconds(long)
    return Ratio(
        work=f"A default `{preset}` backtest of {10 * USUAL_ROWS:,} rows by 23 signals: its time",
        beside="A tenth of the rows",
        ratio=after / before,
        must=15,
        aim=10,
        lower_is_better=True,
        figures=f"{after:.2f} s, {before:.2f} s",
    )
