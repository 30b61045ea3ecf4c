"""A million-row CSV over HTTP into Postgres, beside `pandas.to_sql` on the same file."""

import io
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil

from benchmarks.ratios import Ratio, best_seconds
from tests.support.postgres import Postgres
from tests.support.server import Server
from treecast.services.demo import load_demo
from treecast.store.database import Database
from treecast.store.migrations import migrate

ROWS = 1_000_000
GIGABYTE = 10**9
SHAPES = {"100 daily series": (100, "B"), "10,000 monthly series": (10_000, "MS")}


def long_csv(prefix: str, series: int, frequency: str) -> bytes:
    dates = pd.date_range(end="2024-12-31", periods=ROWS // series, freq=frequency)
    table = {
        "series": np.repeat([f"{prefix}{number}" for number in range(series)], len(dates)),
        "date": np.tile(dates.strftime("%Y-%m-%d"), series),
        "value": np.random.default_rng(0).normal(100, 10, ROWS).round(6),
    }
    return pd.DataFrame(table).to_csv(index=False).encode()


def upload(server: Server, content: bytes) -> float:
    with server.client(server.key) as client:
        started = time.perf_counter()
        reply = client.post("/observations", content=content).raise_for_status()
        seconds = time.perf_counter() - started
    assert reply.json()["inserted"] == ROWS
    return seconds


def watch_upload(server: Server, content: bytes) -> tuple[int, list[float]]:
    """The most memory that any of the server's processes held, and the waits for forecasts."""
    parent, peak, waits = psutil.Process(server.process.pid), 0, []
    processes = [parent, *parent.children(recursive=True)]
    with ThreadPoolExecutor(1) as pool:
        uploading = pool.submit(upload, server, content)
        while not uploading.done():
            waits.append(best_seconds(lambda: server.api.get("/forecast").raise_for_status(), 1))
            peak = max(peak, *(process.memory_info().rss for process in processes))
            time.sleep(0.002)
        uploading.result()
    return peak, waits


def to_sql(database: Database, content: bytes) -> None:
    frame = pd.read_csv(io.BytesIO(content), parse_dates=["date"])
    frame.to_sql("by_pandas", database.engine, index=False, if_exists="replace")


def measure() -> list[Ratio]:
    ratios = []
    with Postgres() as postgres:
        database = Database(postgres.new_database())
        migrate(database)
        load_demo(database)
        with Server(database.url) as server:
            server.api.get("/forecast", params={"wait": 60}).raise_for_status()
            for name, shape in SHAPES.items():
                files = [long_csv(f"s{shape[0]}_{run}_", *shape) for run in range(3)]
                ours = min(upload(server, content) for content in files)
                theirs = best_seconds(lambda content=files[0]: to_sql(database, content), 1)
                work, figures = f"A million rows of {name}", f"{ours:.2f} s and {theirs:.1f} s"
                ratios.append(
                    Ratio(work, "pandas.to_sql", theirs / ours, must=5, aim=8, figures=figures)
                )
            peak, waits = watch_upload(server, long_csv("watched", 100, "B"))
        database.close()
    figures = (
        f"{peak / 10**6:.0f} MB; {len(waits)} forecasts answered meanwhile, "
        f"the slowest in {max(waits) * 1000:.0f} ms"
    )
    work = "Memory of the largest process during an upload"
    memory = Ratio(work, "1 GB", peak / GIGABYTE, must=1, lower_is_better=True, figures=figures)
    return [*ratios, memory]
