import asyncio
import inspect

import numpy as np
import pandas as pd
import pytest

from tests.client.relay import Relay
from treecast.client import AsyncClient, Client, wires


class Awaited:
    """An `AsyncClient` that a test calls as it would a `Client`."""

    def __init__(self, *arguments, **options):
        self._runner, self._client = asyncio.Runner(), AsyncClient(*arguments, **options)

    def __enter__(self):
        self._runner.run(self._client.__aenter__())
        return self

    def __exit__(self, *_):
        self._runner.run(self._client.__aexit__())
        self._runner.close()

    def __getattr__(self, name):
        method = getattr(self._client, name)
        assert inspect.iscoroutinefunction(method)
        return lambda *arguments, **options: self._runner.run(method(*arguments, **options))

    def stream(self, *arguments, **options):
        forecasts = self._client.stream(*arguments, **options)
        try:
            while True:
                yield self._runner.get_loop().run_until_complete(anext(forecasts))
        finally:
            self._runner.get_loop().run_until_complete(forecasts.aclose())


@pytest.fixture(params=[Client, Awaited], ids=["blocking", "async"])
def either_client(request):
    return request.param


@pytest.fixture
def client(demo_server):
    with Client(demo_server.url, demo_server.key, trust_env=False) as opened:
        yield opened


@pytest.fixture
def relay(demo_server):
    running = Relay(demo_server.port)
    yield running
    running.close()


@pytest.fixture
def relayed(either_client, relay, demo_server):
    with either_client(relay.url, demo_server.key, trust_env=False) as opened:
        yield opened


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that a client would have slept."""
    asked = []

    async def note(_, seconds):
        asked.append(seconds)

    for wire in (wires.AsyncWire, wires.BlockingWire):
        monkeypatch.setattr(wire, "sleep", note)
    return asked


@pytest.fixture
def prices(unique):
    random = np.random.default_rng(0)
    walks = 100 * np.exp(random.normal(0, 0.01, (400, 2)).cumsum(axis=0))
    days = pd.bdate_range("2020-01-01", periods=400, name="date", unit="us")
    return pd.DataFrame(walks, days, [unique("a"), unique("b")])
