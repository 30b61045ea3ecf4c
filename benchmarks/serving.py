"""`GET /forecast` under load from wrk: its rate beside two peers, and its p99 while busy."""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import count
from pathlib import Path
from statistics import median

import httpx

from benchmarks.desk import Desk, simulated
from benchmarks.ratios import Ratio
from tests.support.postgres import Postgres, free_port
from tests.support.server import Server, eventually

SERVERS = Path(__file__).with_name("servers")
SECONDS, ROUNDS = 5, 3
REPORT = 'function done(_, latency) print("p99 " .. latency:percentile(99)) end\n'
# Eight callers that each pause for 5 ms: about 1,500 requests a second, well short of the limit.
PACED = "function delay() return 5 end\n"
INFER = """wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = '{"inputs": [{"name": "x", "shape": [1], "datatype": "FP64", "data": [0]}]}'
"""


def measure() -> list[Ratio]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres(durable=True))
        server = stack.enter_context(Server(postgres.new_database()))
        desk = Desk(server.api, simulated())
        desk.define("model")
        (folder / "body").write_bytes(desk.send("GET", "/forecast").content)
        url = f"{server.url}/forecast?model=model&horizon=1"
        keyed = f'wrk.headers["Authorization"] = "Bearer {server.key}"\n'
        with _bare(folder) as bare, _mlserver(folder) as mlserver:
            loads = [(url, keyed), (bare, ""), (mlserver, INFER)]
            rounds = [[_wrk(*load, 32)[0] for load in loads] for _ in range(ROUNDS)]
        ours, bare_rate, mlserver_rate = map(median, zip(*rounds, strict=True))
        paces = {"32 callers without pause": (keyed, 32), "8 paced callers": (keyed + PACED, 8)}
        idle = {callers: _p99(url, *load) for callers, load in paces.items()}
        with _busy(desk):
            busy = {callers: _p99(url, *load) for callers, load in paces.items()}

    def beside(peer: str, rate: float, must: float, aim: float | None) -> Ratio:
        work, figures = "`GET /forecast` with a key: its rate", f"{ours:,.0f}/s, {rate:,.0f}/s"
        return Ratio(work, peer, ours / rate, must, aim, figures=figures)

    return [
        beside("MLServer, serving a constant", mlserver_rate, 2, 3),
        beside("A bare FastAPI route with the same bytes", bare_rate, 0.5, None),
        *(
            Ratio(
                f"Its p99 during bulk uploads and backtests, {callers}",
                "Itself, idle",
                busy[callers] / idle[callers],
                must=10,
                aim=2,
                lower_is_better=True,
                figures=f"{busy[callers]:.2f} ms, {idle[callers]:.2f} ms",
            )
            for callers in paces
        ),
    ]


def _p99(url: str, script: str, connections: int) -> float:
    return median(_wrk(url, script, connections)[1] for _ in range(ROUNDS))


def _wrk(url: str, script: str, connections: int) -> tuple[float, float]:
    """Requests per second, and the p99 in milliseconds."""
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as file:
        print(script + REPORT, file=file, flush=True)
        command = ["wrk", "-t1", f"-c{connections}", f"-d{SECONDS}", "-s", file.name, url]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    if "Non-2xx" in said or "Socket errors" in said:
        raise RuntimeError(said)
    rate, p99 = re.findall(r"(?:Requests/sec:|p99)\s+([\d.]+)", said)
    return float(rate), float(p99) / 1000


@contextmanager
def _busy(desk: Desk) -> Iterator[None]:
    """Uploads of a million values and backtests, each one after another."""
    header, rows = simulated(rows=44_000).iloc[:, 1:].to_csv().encode().split(b"\n", 1)
    over = threading.Event()

    def upload() -> None:
        for number in count():
            renamed = header.replace(b",", b",bulk%d_" % number)
            desk.send("POST", "/observations", content=renamed + b"\n" + rows)
            if over.is_set():
                return

    def backtest() -> None:
        while not over.is_set():
            job = desk.send("POST", "/backtests", json={"model": "model", "shuffles": 5}).json()
            desk.send("GET", f"/backtests/{job['id']}?wait=60")

    with ThreadPoolExecutor() as threads:
        work = [threads.submit(upload), threads.submit(backtest)]
        try:
            yield
        finally:
            over.set()
        for each in work:
            each.result()


@contextmanager
def _bare(folder: Path) -> Iterator[str]:
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "bare:app", f"--port={port}", "--no-access-log"]
    with _serving(command, f"http://127.0.0.1:{port}/forecast", BODY_FILE=str(folder / "body")):
        yield f"http://127.0.0.1:{port}/forecast"


@contextmanager
def _mlserver(folder: Path) -> Iterator[str]:
    """In an environment of its own, with its pool, debug log and metrics off, and httptools on."""
    uv, own, port = Path(sys.executable).with_name("uv"), folder / "venv", free_port()
    subprocess.run([uv, "venv", "-q", "--python", sys.executable, own], check=True)
    subprocess.run([uv, "pip", "install", "-q", "-p", own, "mlserver", "httptools"], check=True)
    (models := folder / "models").mkdir()
    settings = {
        **{"host": "127.0.0.1", "http_port": port, "grpc_port": free_port()},
        **{"parallel_workers": 0, "debug": False, "metrics_endpoint": None},
        **{"metrics_dir": str(folder), "environments_dir": str(folder)},
    }
    (models / "settings.json").write_text(json.dumps(settings))
    model = {"name": "constant", "implementation": "constant.Constant"}
    (models / "model-settings.json").write_text(json.dumps(model))
    url = f"http://127.0.0.1:{port}/v2/models/constant"
    with _serving([own / "bin/mlserver", "start", models], f"{url}/ready"):
        yield f"{url}/infer"


@contextmanager
def _serving(command: list[str | Path], probe: str, **variables: str) -> Iterator[None]:
    def answers() -> bool:
        try:
            return httpx.get(probe, trust_env=False).is_success
        except httpx.TransportError:
            return False

    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    environment = {**os.environ, "PYTHONPATH": str(SERVERS), **variables}
    with subprocess.Popen(command, env=environment, **quiet) as process:
        try:
            eventually(answers)
            yield
        finally:
            process.terminate()
