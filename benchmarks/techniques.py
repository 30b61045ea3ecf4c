"""All six model signals, through a server: the first fit, and the refresh after one new row."""

import tempfile
import time
import warnings
from collections.abc import Callable

import httpx
import numpy as np
import pandas as pd
from arch import arch_model
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from statsmodels.tsa.api import ARIMA, VAR

from benchmarks.ratios import Ratio, best_seconds
from benchmarks.technique_findings import given_tables, plain_signal
from tests.support.server import Server
from treecast.core.arrays import Floats
from treecast.core.signals.techniques import neural
from treecast.core.signals.techniques.kalman import Kalman
from treecast.core.signals.techniques.sample import Sample, scale
from treecast.core.signals.techniques.schedule import FIRST_FIT_ROWS
from treecast.core.simulation.noise import noise_world
from treecast.services.panels.techniques import TECHNIQUES

ROWS = 12_600
INPUTS = 3
NEW_ROWS = 5
PEER_REFITS_EVERY = 21
PEER_REFITS_TIMED = 12


def measure() -> list[Ratio]:
    returns, signals = _data()
    inputs = list(signals.columns[:INPUTS])
    first_fit, refresh = _served_seconds(returns, signals, inputs)
    peer, refits = _peer_seconds(returns.to_numpy(), signals[inputs].reindex(returns.index))
    return [
        Ratio(
            "First forecast with all six model signals",
            f"their libraries called afresh every {PEER_REFITS_EVERY} rows",
            first_fit / peer,
            must=0.5,
            lower_is_better=True,
            figures=f"{first_fit:.2f} s; {peer:.0f} s, scaled up from {PEER_REFITS_TIMED} "
            f"evenly spaced refits of its {refits}",
        ),
        Ratio(
            "Refresh with all six model signals after one new row",
            "their first forecast",
            refresh / first_fit,
            must=0.1,
            lower_is_better=True,
            figures=f"{refresh:.3f} s, the median of {NEW_ROWS}; {first_fit:.2f} s",
        ),
    ]


def _data() -> tuple[pd.Series, pd.DataFrame]:
    if tables := given_tables():
        return tables[0].iloc[:, 0].dropna(), tables[1]
    panel = noise_world(0, ROWS).panel
    signals = pd.DataFrame(panel.values, panel.dates, list(panel.names))
    return pd.Series(panel.returns, signals.index), signals


def _served_seconds(
    returns: pd.Series, signals: pd.DataFrame, inputs: list[str]
) -> tuple[float, float]:
    def upload(api: httpx.Client, table: pd.DataFrame, kind: str) -> None:
        content = table.to_csv(index_label="date")
        api.post("/observations", params={"kind": kind}, content=content).raise_for_status()

    def define(api: httpx.Client, target: str) -> None:
        techniques = [plain_signal(name, inputs).model_dump() for name in TECHNIQUES]
        definition = {"target": target, "signals": [*signals.columns, *techniques]}
        api.put(f"/models/{target}", json=definition).raise_for_status()

    def until_forecast(api: httpx.Client, model: str, change: Callable[[], None]) -> float:
        started = time.perf_counter()
        change()
        api.get("/forecast", params={"model": model, "wait": 60}).raise_for_status()
        return time.perf_counter() - started

    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/db") as server:
        api, target = server.api, returns.to_frame("target")
        upload(api, signals, "indicator")
        upload(api, target[:-NEW_ROWS], "return")
        # Importing the libraries is timed on neither side.
        upload(api, returns[-600:].to_frame("warm_up"), "return")
        until_forecast(api, "warm_up", lambda: define(api, "warm_up"))
        first_fit = until_forecast(api, "target", lambda: define(api, "target"))
        refreshes = []
        for row in range(-NEW_ROWS, 0):
            time.sleep(1)  # Rows that come in a burst are held back for one refresh.
            new = target.iloc[[row]]
            refreshes.append(
                until_forecast(api, "target", lambda new=new: upload(api, new, "return"))
            )
    return first_fit, float(np.median(refreshes))


def _peer_seconds(returns: Floats, inputs: pd.DataFrame) -> tuple[float, int]:
    """On the same windows as treecast's. Only the fits count, not the forecasts between them."""
    least, window = FIRST_FIT_ROWS["daily"], plain_signal("arima", []).window
    ends = np.arange(least, len(returns), PEER_REFITS_EVERY)
    seconds = []
    for end in ends[np.linspace(0, len(ends) - 1, PEER_REFITS_TIMED).astype(int)]:
        rows = slice(max(end - window, 0), end)
        sample = scale(returns[rows], inputs.to_numpy()[rows], end - rows.start, least // 2)
        seconds.append(best_seconds(lambda sample=sample: _fit_afresh(sample), 2))
    return float(np.mean(seconds)) * len(ends), len(ends)


def _fit_afresh(sample: Sample) -> None:
    returns, inputs = sample.returns, sample.inputs
    with warnings.catch_warnings(action="ignore"):
        ARIMA(returns, order=(1, 0, 1)).fit()
        VAR(np.column_stack([returns, inputs])).fit(1)
        Kalman(drift=None).fit(sample)  # statsmodels has the filter, but no ready model of this
        arch_model(returns, mean="zero", o=1, rescale=False).fit(disp="off")
        KNeighborsRegressor(50).fit(np.column_stack([returns[:-2], returns[1:-1]]), returns[2:])
        MLPRegressor(
            hidden_layer_sizes=(8,),
            solver="lbfgs",
            alpha=neural.WEIGHT_DECAY,
            max_iter=neural.ITERATIONS,
        ).fit(inputs[:-1], returns[1:])
