"""A target and its signals on a real server, with days held back to post one at a time."""

import httpx
import numpy as np
import pandas as pd

from benchmarks.ratios import given_files
from treecast.core.simulation import noise_world

USUAL_ROWS = 12_000
HELD_BACK = 12


def simulated(rows: int = USUAL_ROWS, families: int = 1) -> pd.DataFrame:
    """Returns in the first column, then 23 signals for each of `families`."""
    panels = [noise_world(seed, rows).panel for seed in range(families)]
    values = np.column_stack([panels[0].returns, *(panel.values for panel in panels)])
    names = ["target", *(f"{name}_{n}" for n, panel in enumerate(panels) for name in panel.names)]
    return pd.DataFrame(values.round(8), pd.Index(panels[0].dates, name="date"), names)


def given_or_simulated() -> pd.DataFrame:
    if (files := given_files()) is None:
        return simulated()
    targets, signals = (pd.read_csv(file, index_col=0, parse_dates=True) for file in files)
    return targets.iloc[:, :1].join(signals)


class Desk:
    def __init__(self, api: httpx.Client, frame: pd.DataFrame) -> None:
        self.api, self.frame = api, frame
        self.target, *self.signals = frame.columns
        self._days = [frame[row : row + 1].to_csv() for row in range(-HELD_BACK, -1)]
        self.history = frame[:-HELD_BACK]
        self.send("POST", "/observations?kind=return", content=self.history[self.target].to_csv())
        self.send("POST", "/observations", content=self.history[self.signals].to_csv())

    def send(self, method: str, path: str, **options: object) -> httpx.Response:
        return self.api.request(method, path, **options).raise_for_status()

    def define(self, *models: str) -> None:
        for model in models:
            definition = {"target": self.target, "signals": self.signals}
            self.send("PUT", f"/models/{model}", json=definition)
        self.await_fresh(*models)

    def post_day(self) -> None:
        self.send("POST", "/observations", content=self._days.pop(0))

    def await_fresh(self, *models: str) -> None:
        for model in models:
            while (answer := self.api.get(f"/forecast?model={model}&wait=60")).status_code == 503:
                pass
            answer.raise_for_status()
