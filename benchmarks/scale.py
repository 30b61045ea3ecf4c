"""Every route that reads or fits data, at the usual size and at ten times each dimension."""

import time
from collections.abc import Callable
from statistics import median

import psutil

from benchmarks.desk import USUAL_ROWS, Desk, simulated
from benchmarks.ratios import Ratio, best_seconds
from tests.support.postgres import Postgres
from tests.support.server import Server

USUAL_MODELS = 10
SIZES = {
    "usual": (USUAL_ROWS, 1, USUAL_MODELS),
    "signals": (USUAL_ROWS, 10, USUAL_MODELS),
    "rows": (10 * USUAL_ROWS, 1, USUAL_MODELS),
    "models": (USUAL_ROWS, 1, 10 * USUAL_MODELS),
}
PEAK = "Peak memory of the largest subprocess"


def measure() -> list[Ratio]:
    """Prints a table of its own, as it has three ratios to a row."""
    with Postgres(durable=True) as postgres:
        found = {name: _at(postgres, *size) for name, size in SIZES.items()}
    usual, *larger = found.values()
    lines = ["| Work | Usual | 10× signals | 10× rows | 10× models |", "|---|--:|--:|--:|--:|"]
    for work, base in usual.items():
        if work == PEAK:
            cells = [f"{each[work]:,.0f} MB" for each in found.values()]
        else:
            cells = [f"{base * 1000:,.1f} ms", *(f"{each[work] / base:.1f}×" for each in larger)]
        lines.append(f"| {' | '.join([work, *cells])} |")
    print("", *lines, sep="\n")
    return []


def _at(postgres: Postgres, rows: int, families: int, models: int) -> dict[str, float]:
    with Server(postgres.new_database()) as server:
        desk = Desk(server.api, simulated(rows, families))
        desk.define("model")
        found = {
            "Post a day, and wait for one forecast": median(_day(desk, "model") for _ in "123")
        }
        names = ["model", *(f"model_{number}" for number in range(1, models))]
        desk.define(*names)
        found["Post a day, and wait for all models"] = _day(desk, *names)
        found |= {work: best_seconds(call) for work, call in _calls(desk).items()}
        family = psutil.Process(server.process.pid).children(recursive=True)
        return {**found, PEAK: max(map(_peak_megabytes, family))}


def _day(desk: Desk, *models: str) -> float:
    time.sleep(0.5)
    return best_seconds(lambda: (desk.post_day(), desk.await_fresh(*models)), repeats=1)


def _calls(desk: Desk) -> dict[str, Callable[[], object]]:
    def get(path: str) -> Callable[[], object]:
        return lambda: desk.send("GET", path)

    def post(path: str, **body: object) -> Callable[[], object]:
        return lambda: desk.send("POST", path, json=body)

    def job(path: str, **body: object) -> Callable[[], object]:
        def run() -> None:
            jobs[path] = f"{path}/{post(path, **body)().json()['id']}"
            while (status := get(f"{jobs[path]}?wait=60")().json()["status"]) != "done":
                assert status in ("queued", "running")

        return run

    jobs: dict[str, str] = {}
    days = iter(desk.history.index[::-1].strftime("%Y-%m-%d"))
    header, history = desk.history[desk.signals].to_csv().split("\n", 1)
    fresh = (f"{header.replace(',', f',new{number}_')}\n{history}".encode() for number in range(9))
    uploads = [next(fresh) for _ in range(3)]
    latest = get("/forecast?model=model")().json()["id"]
    definition = {"target": desk.target, "signals": desk.signals}
    return {
        "`GET /forecast`": get("/forecast?model=model"),
        "`GET /forecast?as_of`": lambda: get(f"/forecast?model=model&as_of={next(days)}")(),
        "`GET /forecast/fan`, 21 steps": get("/forecast/fan?model=model&horizon=21"),
        "`POST /forecast/scenario`": post("/forecast/scenario", model="model", signals={}),
        "`GET /forecasts`": get("/forecasts?model=model"),
        "`GET /forecasts?latest=true`": get("/forecasts?latest=true"),
        "`GET /forecasts/{id}/changes`": get(f"/forecasts/{latest}/changes"),
        "`GET /models`": get("/models"),
        "`PUT /models/{id}`": lambda: desk.send("PUT", "/models/model", json=definition),
        "`GET /models/{id}/tree`": get("/models/model/tree"),
        "`GET /models/{id}/signals`, CSV": get("/models/model/signals?format=csv"),
        "`GET /models/{id}/diagnostics`": get("/models/model/diagnostics"),
        "`GET /series`": get("/series"),
        "`GET /observations`, one series": get(f"/observations?series={desk.target}"),
        "`GET /metrics`": get("/metrics"),
        "`POST /alphas/estimate`": post("/alphas/estimate", **definition),
        "A backtest": job("/backtests", model="model"),
        "Its rows, CSV": lambda: get(f"{jobs['/backtests']}/forecasts?format=csv")(),
        "A search": job("/searches", target=desk.target, series=desk.signals[:20]),
        "`POST /observations`, all signals": lambda: desk.send(
            "POST", "/observations", content=uploads.pop()
        ),
    }


def _peak_megabytes(process: psutil.Process) -> float:
    with open(f"/proc/{process.pid}/status") as status:  # noqa: PTH123
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1000
