"""Kills the service's processes at random while it works, then checks what it promises.

The tests run a few faults. `python -m tests.support.soak 200` is the long run, on Postgres.
"""

import random
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from datetime import date

import httpx
import numpy as np
import pandas as pd
import psutil

from tests.support.answers import codes, numbers
from tests.support.market import Market
from tests.support.postgres import Postgres
from tests.support.server import Process, Server, eventually

HISTORY, MOST_DAYS = 1500, 6000
BULK_EVERY, BULK_SERIES, BULK_ROWS = 25, 8, 12_000
FRESH_WITHIN_SECONDS = 60


class Soak:
    def __init__(self, server, workers=(), postgres=None, seed=0):
        self.server, self.workers, self.postgres = server, workers, postgres
        self.random = random.Random(seed)
        self.market = self._market(server.api, HISTORY)
        self.definitions = {
            "calibrated": {"target": "target", "signals": ["a", "b", "c"]},
            "paper": {"target": "target", "signals": ["a", "b"], "preset": "paper"},
        }
        self.bulks, self.jobs, self.tally = [], [], Counter()
        self._over = threading.Event()

    def run(self, faults, undisturbed):
        """`undisturbed` is the client of another server."""
        self.market.store()
        for model, definition in self.definitions.items():
            self.server.api.put(f"/models/{model}", json=definition).raise_for_status()
            self.market.forecast(model=model, wait=60)
        with ThreadPoolExecutor() as threads:
            users = [threads.submit(self._upload), threads.submit(self._backtest)]
            try:
                self._inflict(faults)
            finally:
                self._over.set()
            for user in users:
                user.result()
        started = time.monotonic()
        eventually(self._all_fresh, FRESH_WITHIN_SECONDS)
        self.tally["seconds until fresh"] = round(time.monotonic() - started, 1)
        self._check_rows()
        self._check_jobs()
        self._check_forecasts(undisturbed)
        return self.tally

    def _inflict(self, count):
        kinds = {"api": lambda: self._kill(self.server), "subprocess": self._kill_subprocess}
        if self.postgres:
            kinds["worker"] = lambda: self._kill(self.random.choice(self.workers))
            kinds["postgres"] = self._restart_postgres
        order = [name for _ in range(count) for name in self.random.sample([*kinds], len(kinds))]
        for name in order[:count]:
            time.sleep(self.random.uniform(0.2, 2))
            kinds[name]()
            self.tally[f"faults: {name}"] += 1

    def _kill(self, victim):
        assert victim.process.poll() is None, victim.log[-3000:]
        family = psutil.Process(victim.process.pid).children(recursive=True)
        victim.process.kill()
        victim.process.wait()
        eventually(lambda: not any(map(_runs, family)), 30)
        victim.start()

    def _kill_subprocess(self):
        def fitting():
            parents = [psutil.Process(each.process.pid) for each in (self.server, *self.workers)]
            with suppress(psutil.NoSuchProcess):
                return [c for p in parents for forker in p.children() for c in forker.children()]

        candidates = eventually(fitting)
        with suppress(psutil.NoSuchProcess):
            busy = [each for each in candidates if each.status() == psutil.STATUS_RUNNING]
            self.random.choice(busy or candidates).kill()

    def _restart_postgres(self):
        self.postgres.stop(self.random.choice(["immediate", "fast"]))
        self.postgres.start()

    def _upload(self):
        market = self.market
        while not self._over.wait(0.1) and market.stored < len(market.frame):
            self._store(market.frame[market.stored : market.stored + 1])
            market.stored += 1
            if market.stored % BULK_EVERY == 0:
                self.bulks.append(_bulk(len(self.bulks)))
                self._store(self.bulks[-1])

    def _store(self, frame):
        """Until acknowledged. An upload that was not must be there whole, or not at all."""
        while self._try("POST", "/observations", content=frame.to_csv()) is None:
            self.tally["uploads cut short"] += 1
            listed = eventually(lambda: self._try("GET", "/series?limit=10000"))["series"]
            last = {series["id"]: series["last"] for series in listed}
            assert len({last.get(column) for column in frame}) == 1, "an upload is half stored"
        self.tally["rows acknowledged"] += frame.size

    def _backtest(self):
        while not self._over.wait(3):
            if job := self._try("POST", "/backtests", json={"model": "calibrated"}):
                self.jobs.append(job["id"])

    def _try(self, method, path, **options):
        try:
            answer = self.server.api.request(method, path, **options)
        except httpx.TransportError:
            return None
        assert answer.is_success or answer.status_code in (429, 503), answer.text
        return answer.json() if answer.is_success else None

    def _all_fresh(self):
        served = [self._try("GET", f"/forecast?model={model}") for model in self.definitions]
        waiting = {"refresh_pending", "refresh_failed", "database_unreachable"}
        return all(forecast and not waiting & set(codes(forecast)) for forecast in served)

    def _check_rows(self):
        for frame in (self.market.frame[: self.market.stored], *self.bulks):
            for series in frame:
                answer = self.server.api.get(f"/observations?series={series}&vintages=all")
                stored = [row["value"] for row in answer.json()["observations"]]
                assert stored == frame[series].tolist()

    def _check_jobs(self):
        for job in self.jobs:
            answer = self.server.api.get(f"/backtests/{job}?wait=60")
            # The oldest finished jobs are removed in time.
            status = "removed" if answer.status_code == 404 else answer.json()["status"]
            assert status not in ("queued", "running")
            self.tally[f"backtests {status}"] += 1

    def _check_forecasts(self, api):
        calm = self._market(api, self.market.stored).store()
        for model, definition in self.definitions.items():
            api.put(f"/models/{model}", json=definition).raise_for_status()
            for horizon in (1, 5, 21):
                expected = calm.forecast(model=model, horizon=horizon, wait=60)
                served = self.market.forecast(model=model, horizon=horizon)
                assert numbers(served) == numbers(expected)

    @staticmethod
    def _market(api, stored):
        rows = HISTORY + MOST_DAYS
        return Market(api, rows=rows, held_back=rows - stored, end=date(2020, 12, 31))


def _runs(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _bulk(number):
    days = pd.date_range(end="2020-12-31", periods=BULK_ROWS, name="date")
    values = np.random.default_rng(number).normal(size=(BULK_ROWS, BULK_SERIES))
    return pd.DataFrame(values, days, [f"bulk_{number}_{column}" for column in range(BULK_SERIES)])


def soak_postgres(faults, seed=0):
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(durable=True))
        url = postgres.new_database()
        server = stack.enter_context(Server(url, "--no-worker"))
        workers = [stack.enter_context(Process("worker", database_url=url)) for _ in range(2)]
        calm = stack.enter_context(Server(f"sqlite:///{postgres.folder}/calm.db"))
        return Soak(server, workers, postgres, seed).run(faults, calm.api)


if __name__ == "__main__":
    for what, count in sorted(soak_postgres(*map(int, sys.argv[1:])).items()):
        print(f"{what}: {count}")
