"""What the routes of backtests and of searches share."""

import asyncio
import time
from typing import Any

from fastapi import Request, Response

from treecast.api.runtime import runtime_of
from treecast.contract.jobs import Job
from treecast.services import jobs
from treecast.terms import JobKind

POLL_SECONDS = 0.05


async def start_job(
    request: Request, response: Response, kind: JobKind, checked: dict[str, Any]
) -> dict[str, Any]:
    """`checked` is the JSON that the kind's `run` will be given."""
    runtime = runtime_of(request)
    job = await runtime.call(jobs.start_job, kind, checked, runtime.settings.max_queued_jobs)
    runtime.worker.wake()
    response.headers["Location"] = f"{request.scope['path']}/{job['id']}"
    return job


async def await_job(request: Request, kind: JobKind, job_id: str, wait: float) -> dict[str, Any]:
    """The job once it has ended, or as it stands after `wait` seconds."""
    started = time.monotonic()
    while True:
        job = await runtime_of(request).call(jobs.get_job, kind, job_id)
        waited = time.monotonic() - started
        if Job.model_validate(job).ended or waited >= wait or runtime_of(request).closing:
            return job
        await asyncio.sleep(min(POLL_SECONDS + waited / 50, wait - waited))
