"""POST /alphas for 5,000 assets and 10 sources, beside only parsing and writing its JSON."""

import json
import tempfile
from collections.abc import Iterator

import numpy as np
import orjson

from benchmarks.ratios import Ratio, best_seconds
from tests.support.server import Server

ASSETS = 5_000
SOURCES = 10
REPEATS = 15


def request_body(share_covered: float) -> bytes:
    """Correlated sources, each with its own draw of the assets, in an order of its own."""
    random = np.random.default_rng(0)
    ids = [f"asset{number}" for number in range(ASSETS)]
    sources = []
    for number in range(SOURCES):
        covered = random.permutation(ids)[: int(ASSETS * share_covered)].tolist()
        scores = dict(zip(covered, random.normal(size=len(covered)).tolist(), strict=True))
        sources.append({"name": f"source{number}", "ic": 0.05, "scores": scores})
    assets = [{"id": id_, "volatility": random.uniform(0.1, 0.5), "naive": 0.05} for id_ in ids]
    correlation = (0.3 + 0.7 * np.eye(SOURCES)).tolist()
    return json.dumps({"assets": assets, "sources": sources, "correlation": correlation}).encode()


def measure() -> list[Ratio]:
    with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/a.db") as server:
        return [
            *_ratios(server, request_body(1.0), "every asset"),
            *_ratios(server, request_body(0.5), "different halves"),
        ]


def _ratios(server: Server, body: bytes, covering: str) -> Iterator[Ratio]:
    answer = server.api.post("/alphas", content=body).raise_for_status().json()
    served = best_seconds(lambda: server.api.post("/alphas", content=body), REPEATS)
    peers = (
        ("json", 2, lambda: (json.loads(body), json.dumps(answer))),
        ("orjson", None, lambda: (orjson.loads(body), orjson.dumps(answer))),
    )
    for library, must, work in peers:
        plain = best_seconds(work, REPEATS)
        yield Ratio(
            work=f"/alphas over HTTP: {ASSETS:,} assets, {SOURCES} sources on {covering}",
            beside=f"parsing its request and writing its answer with {library}, in process",
            ratio=served / plain,
            must=must,
            lower_is_better=True,
            figures=f"{served * 1e3:.1f} ms, {plain * 1e3:.1f} ms",
        )
