"""Metrics for Prometheus."""

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from fastapi import Request
from fastapi.responses import PlainTextResponse
from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.api.telemetry.observing import LATENCY
from treecast.errors import Unavailable
from treecast.services.vitals import read_vitals

router = new_router("Operations")


@dataclass
class _Scrape(Collector):
    vitals: list[Metric]

    def collect(self) -> Iterable[Metric]:
        up = GaugeMetricFamily("treecast_database_up", "1 if it answers", bool(self.vitals))
        shared = "PROMETHEUS_MULTIPROC_DIR" in os.environ
        requests = MultiProcessCollector(None) if shared else LATENCY
        return [up, *self.vitals, *requests.collect()]


@router.get("/metrics", summary="Metrics for Prometheus", response_class=PlainTextResponse)
async def get_metrics(request: Request) -> PlainTextResponse:
    runtime = runtime_of(request)
    vitals = []
    if runtime.mirror.in_step:
        with suppress(Unavailable):
            vitals = await runtime.call(read_vitals, dict(runtime.mirror.models))
    text = await asyncio.to_thread(generate_latest, _Scrape(vitals))
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
