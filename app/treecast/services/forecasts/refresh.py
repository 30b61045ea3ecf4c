"""A refresh: claim a model that is behind, fit it, and publish unless something newer has."""

import secrets
import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from treecast.contract.forecasts import DEFAULT_COVERAGE, DEFAULT_QUANTILES
from treecast.contract.models import ModelDefinition
from treecast.core.distributions.scoring import CRPS_PROBABILITIES
from treecast.errors import TreecastError, Unavailable
from treecast.services.fitting import Fit, Subject, fit
from treecast.services.forecasts.states import REFRESH_PENDING, UNUSABLE_DATA
from treecast.services.models import CRASHED
from treecast.services.panels.loading import next_change_at, read_histories_of
from treecast.store import forecasts, models, queue
from treecast.store.database import Database, Row, database_now
from treecast.store.series import find_series

# Seconds before each further attempt at one revision, counted from the start of the one before.
RETRY_SECONDS = (1, 1, 2, 2, 4, 8, 15)
MAX_ATTEMPTS = len(RETRY_SECONDS) + 1


@dataclass(frozen=True)
class _Claim:
    subject: Subject
    revision: int
    attempt: int
    series_versions: dict[str, int]


def refresh_model(database: Database, model_id: str) -> None:
    while isinstance(claim := _claim(database, model_id), timedelta):
        time.sleep(claim.total_seconds())
    if claim is None:
        return
    if claim.attempt > MAX_ATTEMPTS:
        _fail(database, claim, CRASHED, "its process died each time. Is memory short?", True)
        return
    try:
        started = time.perf_counter()
        result = fit(database, claim.subject)
        _publish(database, claim, result, time.perf_counter() - started)
    except Unavailable:
        # An outage or a full disk is not the model's fault, so it never spends the last attempt.
        if claim.attempt == MAX_ATTEMPTS:
            with database.write() as connection:
                models.update_model(connection, model_id, attempts=MAX_ATTEMPTS - 1)
        raise
    except TreecastError as error:
        _fail(database, claim, UNUSABLE_DATA, error.detail, final=True)
    except Exception as error:
        message = f"an unexpected {type(error).__name__}, which the worker's log shows."
        _fail(database, claim, CRASHED, message, final=claim.attempt >= MAX_ATTEMPTS)
        raise


def _claim(database: Database, model_id: str) -> _Claim | timedelta | None:
    """The work to do, or how long a burst of changes still holds it back, or None."""
    with database.write() as connection:
        row = models.lock_model(connection, model_id)
        current = models.find_model(connection, model_id)
        if row is None or current is None:
            return None
        now = database_now(connection)
        held: timedelta = row.not_before - now
        if row.wanted > row.settled and timedelta(0) < held <= models.QUIET:
            return held
        # Cleared before anything is read: a later change then queues a refresh of its own.
        models.update_model(connection, model_id, pending_since=None)
        if row.wanted <= row.settled or held > timedelta(0):
            return None
        # The attempt is counted now, since a crash leaves no chance to count it.
        pause = timedelta(seconds=RETRY_SECONDS[min(row.attempts, len(RETRY_SECONDS) - 1)])
        models.update_model(connection, model_id, attempts=row.attempts + 1, not_before=now + pause)
        definition = ModelDefinition.model_validate(current.definition)
        series = find_series(connection, sorted(definition.series_ids))
        return _Claim(
            Subject(model_id, row.version, definition, now),
            revision=row.wanted,
            attempt=row.attempts + 1,
            series_versions={series_id: found.version for series_id, found in series.items()},
        )


def _publish(database: Database, claim: _Claim, result: Fit, seconds: float) -> None:
    publication, model_id = result.publication, claim.subject.model
    publication.head.ids = {h: f"f_{secrets.token_hex(12)}" for h in publication.forecast.horizons}
    with database.write() as connection:
        if (row := _lock_if_newest(connection, claim)) is None:
            return
        overtaken = row.wanted > claim.revision
        forecasts.publish(
            connection,
            model_id,
            claim.revision,
            publication.head.model_dump_json().encode(),
            publication.distribution,
            [_record(claim, result, horizon, overtaken) for horizon in publication.head.ids],
        )
        models.update_model(
            connection,
            model_id,
            settled=claim.revision,
            next_change_at=None if overtaken else result.next_change_at,
            error_code=None,
            error_message=None,
            refreshes=row.refreshes + 1,
            refresh_seconds=seconds,
        )
        queue.announce(connection, [model_id])


def _record(claim: _Claim, result: Fit, horizon: int, overtaken: bool) -> dict[str, Any]:
    publication = result.publication
    stale = [REFRESH_PENDING] * overtaken + publication.lateness(claim.subject.as_of)
    reply = publication.reply(horizon, DEFAULT_COVERAGE, DEFAULT_QUANTILES, stale)
    spread = publication.forecast.summary(horizon, DEFAULT_COVERAGE, CRPS_PROBABILITIES.tolist())
    return {
        "id": reply.id,
        "horizon": horizon,
        "origin": reply.origin,
        "body": reply.model_dump_json().encode(),
        "quantiles": list(spread.quantiles.items()),
        "inputs": {"series": claim.series_versions, "signals": result.signals},
    }


def _fail(database: Database, claim: _Claim, code: str, cause: str, final: bool) -> None:
    subject = claim.subject
    values: dict[str, Any] = {
        "error_code": code,
        "error_message": cause if code == UNUSABLE_DATA else f"The refresh failed: {cause}",
    }
    if final:
        values |= {"settled": claim.revision, "next_change_at": _next_change(database, subject)}
    with database.write() as connection:
        if _lock_if_newest(connection, claim):
            models.update_model(connection, subject.model, **values)
            queue.announce(connection, [subject.model])


def _next_change(database: Database, subject: Subject) -> datetime | None:
    """A value that is stored but not yet available may be the one that the model lacks."""
    histories = read_histories_of(database, subject.definition.series_ids)
    return next_change_at(histories.values(), subject.as_of)


def _lock_if_newest(connection: sa.Connection, claim: _Claim) -> Row | None:
    row = models.lock_model(connection, claim.subject.model)
    if row is None or row.deleted or row.version != claim.subject.version:
        return None
    return row if claim.revision > row.settled else None
