"""What goes wrong only between a client and its server, and a refusal as the error it was."""

import math
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx
from pydantic import ValidationError

from treecast import errors
from treecast.contract.jobs import Job
from treecast.contract.problems import Problem
from treecast.errors import TreecastError, Unavailable

_BY_STATUS: dict[int, type[TreecastError]] = {
    kind.status: kind
    for kind in vars(errors).values()
    if isinstance(kind, type) and issubclass(kind, TreecastError)
}
_GATEWAY_FAILURES = (502, 503, 504)


class Unreachable(Unavailable):
    """No answer came from treecast. It is safe to make the same call again."""


class OutcomeUnknown(TreecastError):
    """No answer came to a request that may have taken effect. Look before repeating it."""


class JobFailed(TreecastError):
    """A backtest or a search failed, or was cancelled."""

    def __init__(self, job: Job) -> None:
        cause = f"failed: {job.error}" if job.error else f"was {job.status}."
        super().__init__(f"The job {job.id} {cause}")
        self.job = job

    def __reduce__(self) -> tuple[type["JobFailed"], tuple[Job]]:
        return JobFailed, (self.job,)


def error_of(response: httpx.Response) -> TreecastError:
    status, retry_after = response.status_code, _retry_after(response)
    kind = _BY_STATUS.get(status, TreecastError)
    try:
        problem = Problem.model_validate_json(response.content)
    except ValidationError:
        kind = Unreachable if status in _GATEWAY_FAILURES else kind
        return kind(not_treecast(response), retry_after=retry_after)
    return kind(problem.detail, problem.errors, retry_after)


def not_treecast(response: httpx.Response) -> str:
    return (
        f"{origin(response.url)} answered {response.status_code} {response.reason_phrase} to "
        f"{response.url.path}, and not as treecast does. Check TREECAST_URL, and any proxy."
    )


def origin(url: httpx.URL) -> str:
    """Without any password that the URL holds."""
    return f"{url.scheme}://{url.netloc.decode()}"


def _retry_after(response: httpx.Response) -> int | None:
    given = response.headers.get("Retry-After", "")
    if given.isdecimal():
        return int(given)
    with suppress(ValueError):
        return max(0, math.ceil(parsedate_to_datetime(given).timestamp() - time.time()))
    return None
