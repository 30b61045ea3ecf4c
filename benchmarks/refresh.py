"""From a new row to the fresh forecast: for one model, and for many on one worker and on two."""

import time
from contextlib import ExitStack
from statistics import median

from benchmarks.desk import Desk, given_or_simulated
from benchmarks.ratios import Ratio, best_seconds
from benchmarks.walks import PAPER
from tests.reference.paper import plain_paper_walk
from tests.support.postgres import Postgres
from tests.support.server import Process, Server
from treecast.core.simulation.world import daily_panel

MODELS = 200


def measure() -> list[Ratio]:
    with Postgres(durable=True) as postgres, ExitStack() as stack:
        url = postgres.new_database()
        server = stack.enter_context(Server(url, "--no-worker"))
        stack.enter_context(Process("worker", database_url=url, fit_processes=1))
        desk = Desk(server.api, given_or_simulated())
        desk.define("model")
        one = median(_next_day(desk, ["model"]) for _ in range(5))
        reference = _reference_seconds(desk)

        models = ["model", *(f"model_{number}" for number in range(1, MODELS))]
        desk.define(*models)
        alone = _next_day(desk, models)
        with Process("worker", database_url=url, fit_processes=1):
            _next_day(desk, models)  # in which the second worker starts up
            together = _next_day(desk, models)
    return [
        Ratio(
            "From posting a day to the fresh forecast, three horizons: its time",
            "The plain reference's walk",
            one / reference,
            must=0.2,
            aim=0.05,
            lower_is_better=True,
            figures=f"{one:.3f} s, {reference:.2f} s",
        ),
        Ratio(
            f"{MODELS} models refreshed by 2 workers of one fit process each: their rate",
            "1 such worker",
            alone / together,
            must=1.5,
            aim=1.9,
            figures=f"{together:.1f} s, {alone:.1f} s",
        ),
    ]


def _next_day(desk: Desk, models: list[str]) -> float:
    time.sleep(0.5)  # or the day would count as part of a burst

    def work() -> None:
        desk.post_day()
        desk.await_fresh(*models)

    return best_seconds(work, repeats=1)


def _reference_seconds(desk: Desk) -> float:
    returns, signals = desk.frame[desk.target], desk.frame[sorted(desk.signals)]
    panel = daily_panel(returns.to_numpy(), signals.to_numpy(), tuple(signals))
    return best_seconds(lambda: plain_paper_walk(panel, PAPER), repeats=2)
