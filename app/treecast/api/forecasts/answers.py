"""The latest forecast as bytes, written once and then served from memory."""

import hashlib
from collections.abc import Sequence

from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from treecast.api.forecasts.results import staleness
from treecast.api.mirror import Mirror
from treecast.api.requests.access import header
from treecast.contract.base import Notice
from treecast.contract.forecasts import ForecastQuery
from treecast.services.forecasts.publication import Publication
from treecast.services.forecasts.states import ModelState

KEPT_ANSWERS = 32  # per publication


class Answer(Response):
    """JSON with an ETag, which is a 304 to a caller who has it. One serves many requests."""

    def __init__(self, body: bytes) -> None:
        self._etag = b'"%s"' % hashlib.blake2b(body, digest_size=12).hexdigest().encode()
        validators = {"etag": self._etag.decode(), "cache-control": "private, no-cache"}
        super().__init__(body, headers=validators, media_type="application/json")
        self._not_modified = Response(status_code=304, headers=validators)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held = header(scope, b"if-none-match")
        answer = self._not_modified if self._etag in held or held == b"*" else self
        # Layers further out may add headers, so each request gets its own list.
        status, headers = answer.status_code, [*answer.raw_headers]
        await send({"type": "http.response.start", "status": status, "headers": headers})
        await send({"type": "http.response.body", "body": answer.body})


def latest_answer(mirror: Mirror, state: ModelState, query: ForecastQuery) -> Answer:
    horizon = state.horizon(query.horizon)
    publication = state.latest(horizon)
    view = (horizon, query.coverage, *query.quantiles)
    stale = staleness(mirror, state)
    key = (view, *[notice.message for notice in stale])
    answer: Answer | None = publication.answers.get(key)
    if answer is None:
        if len(publication.answers) >= KEPT_ANSWERS:
            publication.answers.clear()
        answer = publication.answers[key] = answer_for(publication, horizon, query, stale)
    return answer


def answer_for(
    publication: Publication, horizon: int, query: ForecastQuery, stale: Sequence[Notice]
) -> Answer:
    reply = publication.reply(horizon, query.coverage, query.quantiles, stale)
    return Answer(reply.model_dump_json().encode())
