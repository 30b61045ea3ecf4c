"""What backtests and searches have in common."""

from datetime import datetime

from pydantic import Field

from treecast.contract.base import Input, Reply, Wait
from treecast.terms import JobStatus


class Job(Reply):
    id: str
    status: JobStatus
    progress: float = Field(description="From 0 to 1")
    error: str | None = Field(None, description="Why it failed")
    created_at: datetime
    finished_at: datetime | None = None

    @property
    def ended(self) -> bool:
        return self.status not in ("queued", "running")


class JobQuery(Input):
    wait: Wait = Field(0, description="Seconds to hold the answer for the job's end")
