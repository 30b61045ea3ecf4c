"""What the client and the commands add to the bare HTTP request, at two sizes.

A client call is set beside its request on an open connection, with the body ready and the answer
unparsed. A command is set beside a new Python process that makes that request with httpx.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import httpx
import pandas as pd

from benchmarks.desk import Desk, simulated
from benchmarks.ratios import Ratio, best_seconds
from tests.support.server import TREECAST, Server, environment
from treecast.client import Client

BARE_PROCESS = """
import httpx, os, sys
method, path, *file = sys.argv[1:]
key = {"Authorization": "Bearer " + os.environ["TREECAST_API_KEY"]}
body = open(file[0], "rb").read() if file else None
url = os.environ["TREECAST_URL"] + path
answer = httpx.request(method, url, content=body, headers=key, timeout=600)
sys.stdout.buffer.write(answer.raise_for_status().content)
"""
HELP_SECONDS = 0.5

Pair = tuple[str, Callable[[], object], Callable[[], object], int]


def measure() -> list[Ratio]:
    ratios = []
    for families in (1, 10):
        with (
            tempfile.TemporaryDirectory() as folder,
            Server(f"sqlite:///{folder}/treecast.db") as server,
            Client(server.url, server.key) as client,
        ):
            desk = Desk(server.api, simulated(families=families))
            desk.define("model")
            signals = desk.history[desk.signals]
            pairs = [
                *_calls(client, server.api, signals),
                *_commands(server, signals, Path(folder)),
            ]
            ratios += [_compare(pair, f"{len(desk.signals)} signals") for pair in pairs]
    seconds = best_seconds(lambda: _run(TREECAST, "--help"), 5)
    figures = f"{seconds * 1000:.0f} ms"
    work = "`treecast --help`"
    return [*ratios, Ratio(work, "Half a second", seconds / HELP_SECONDS, 1, None, True, figures)]


def _calls(client: Client, api: httpx.Client, signals: pd.DataFrame) -> Iterator[Pair]:
    def get(path: str) -> Callable[[], object]:
        return lambda: api.get(path).raise_for_status()

    ids, parquet = list(signals), signals.to_parquet()
    backtest = client.backtest("model", baselines=[]).id
    yield "client.forecast", lambda: client.forecast("model"), get("/forecast?model=model"), 200
    yield "client.tree", lambda: client.tree("model"), get("/models/model/tree"), 50
    yield "client.list_series", client.list_series, get("/series"), 20
    yield (
        "client.upload",
        lambda: client.upload(signals),
        lambda: api.post("/observations", content=parquet).raise_for_status(),
        3,
    )
    table = get(f"/observations?series={','.join(ids)}&format=csv")
    yield "client.observations", lambda: client.observations(ids), table, 3
    yield "client.values", lambda: client.values(ids), table, 3
    panel = get("/models/model/signals?format=csv")
    yield "client.signals", lambda: client.signals("model"), panel, 3
    rows = get(f"/backtests/{backtest}/forecasts?format=csv")
    yield "client.backtest_forecasts", lambda: client.backtest_forecasts(backtest), rows, 3


def _commands(server: Server, signals: pd.DataFrame, folder: Path) -> Iterator[Pair]:
    def beside(name: str, arguments: list[object], *request: object) -> Pair:
        settings = {"url": server.url, "api_key": server.key}
        return (
            f"treecast {name}",
            lambda: _run(TREECAST, *name.split(), *arguments, **settings),
            lambda: _run(sys.executable, "-c", BARE_PROCESS, *request, **settings),
            3,
        )

    signals.to_csv(file := folder / "signals.csv")
    some = list(signals)[: len(signals.columns) // 23]
    yield beside("forecast", ["model"], "GET", "/forecast?model=model")
    yield beside("tree", ["model"], "GET", "/models/model/tree")
    yield beside("series", [], "GET", "/series")
    yield beside(
        "series values", some, "GET", f"/observations?series={','.join(some)}&limit=1000000"
    )
    yield beside("ingest", [file], "POST", "/observations", file)


def _compare(pair: Pair, size: str) -> Ratio:
    name, ours, bare, repeats = pair
    # In turns, so that a busy spell slows both.
    times = [(best_seconds(ours, 1), best_seconds(bare, 1)) for _ in range(repeats)]
    own, beside = map(min, zip(*times, strict=True))
    figures = f"{own * 1000:,.1f} ms against {beside * 1000:,.1f} ms"
    return Ratio(
        f"`{name}`, {size}", "The bare request", own / beside, lower_is_better=True, figures=figures
    )


def _run(*command: object, **settings: str) -> None:
    arguments = list(map(str, command))
    subprocess.run(arguments, env=environment(**settings), stdout=subprocess.DEVNULL, check=True)
