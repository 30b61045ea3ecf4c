"""Finding the publication that a request asks for: the latest, a fresh one, or a replay."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime

from fastapi import Request

from treecast.api.mirror import Mirror
from treecast.api.runtime import runtime_of
from treecast.contract.base import Notice
from treecast.contract.forecasts import Moment
from treecast.services.forecasts.publication import Publication
from treecast.services.forecasts.states import ModelState

KEPT_REPLAYS = 256

DATABASE_UNREACHABLE = Notice(
    code="database_unreachable",
    message="The database does not answer, so there may be a newer forecast than this.",
)


def staleness(mirror: Mirror, state: ModelState) -> list[Notice]:
    """Every reason not to act on the model's latest result now."""
    notices = state.staleness(datetime.now(UTC))
    return notices if mirror.in_step else [*notices, DATABASE_UNREACHABLE]


async def find_state(
    request: Request, model: str | None, moment: Moment, horizon: int | None = None
) -> ModelState:
    """With `wait`, the state once it reflects all that was stored before this call."""
    mirror = runtime_of(request).mirror
    deadline = time.monotonic() + (moment.wait or 0)
    state = await mirror.find(model, exact=moment.wait is not None or moment.as_of is not None)
    state.horizon(horizon)
    if moment.wait is None or moment.as_of:
        return state
    revision = state.revision_due(datetime.now(UTC))
    while state.settled < revision:
        if (left := deadline - time.monotonic()) <= 0 or runtime_of(request).closing:
            raise state.refusal()
        await mirror.changed(state.id, min(left, 1))
        state = mirror.known(state.id)
    if state.published is None or state.published < revision:
        raise state.refusal()
    return state


async def find_result(
    request: Request, state: ModelState, as_of: datetime | None, horizon: int | None = None
) -> tuple[Publication, list[Notice]]:
    """The publication, and why it is stale."""
    runtime = runtime_of(request)
    if as_of is None:
        return state.latest(horizon), staleness(runtime.mirror, state)
    # Any change of data or definition raises `wanted`, so a kept replay is never out of date.
    key, kept = (state.id, state.wanted, as_of), runtime.kept_replays
    publication = kept.pop(key, None) or await replay(request, state, as_of)
    kept[key] = publication
    if len(kept) > KEPT_REPLAYS:
        del kept[next(iter(kept))]
    return publication, publication.lateness(as_of)


async def replay(
    request: Request,
    state: ModelState,
    as_of: datetime | None,
    scenario: Mapping[str, float] | None = None,
) -> Publication:
    publication: Publication = await runtime_of(request).replay(
        request, "treecast.services.fitting:replay", state.id, state.version, as_of, scenario
    )
    return publication
