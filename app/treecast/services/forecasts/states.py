"""Where each model stands: what a server keeps in memory so that a read needs no database."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from treecast.contract.base import Notice
from treecast.errors import Conflict, TreecastError, Unavailable
from treecast.services.definitions import choose_horizon
from treecast.services.forecasts.publication import Publication
from treecast.services.models import refresh_error
from treecast.store import forecasts as store
from treecast.store.database import Database
from treecast.store.models import read_definitions

UNUSABLE_DATA = "unusable_data"

REFRESH_PENDING = Notice(
    code="refresh_pending",
    message="The worker has yet to take in the latest change. Ask again with `wait`.",
)


@dataclass(frozen=True)
class ModelState:
    id: str
    version: int
    horizons: list[int]
    wanted: int
    settled: int
    next_change_at: datetime | None
    error: Notice | None
    published: int | None
    publication: Publication | None
    refreshes: int
    refresh_seconds: float

    def horizon(self, asked: int | None) -> int:
        return choose_horizon(self.id, self.horizons, asked)

    def revision_due(self, now: datetime) -> int:
        """The revision that reflects all that is stored and available."""
        return self.wanted + (self.next_change_at is not None and self.next_change_at <= now)

    def staleness(self, now: datetime) -> list[Notice]:
        notices = [REFRESH_PENDING] if self.revision_due(now) > self.settled else []
        if self.error:
            notices.append(Notice(code="refresh_failed", message=self.error.message))
        if self.publication:
            notices += self.publication.lateness(now)
        return notices

    def latest(self, horizon: int | None = None) -> Publication:
        """The last result, stale or not, unless it is of a definition that cannot stand in."""
        found = self.publication
        if found and (
            found.head.model_version == self.version
            or (not self.error and horizon in (None, *found.forecast.horizons))
        ):
            return found
        raise self.refusal()

    def refusal(self) -> TreecastError:
        """Why there is no current forecast."""
        if self.error and self.error.code == UNUSABLE_DATA and self.settled >= self.wanted:
            return Conflict(self.error.message)
        if self.error and self.error.code != UNUSABLE_DATA:
            return Unavailable(self.error.message, retry_after=5)
        return Unavailable(
            f"The forecast of model '{self.id}' awaits the worker. Ask again with `wait`; "
            "if this lasts, check that a worker is running.",
            retry_after=1,
        )


def load_states(
    database: Database, model_ids: Collection[str] | None, known: Mapping[str, ModelState]
) -> dict[str, ModelState]:
    with database.read() as connection:
        return read_states(connection, model_ids, known)


def read_states(
    connection: sa.Connection, model_ids: Collection[str] | None, known: Mapping[str, ModelState]
) -> dict[str, ModelState]:
    """These models, or all. Definitions and publications that are `known` are not read again."""
    rows = store.read_states(connection, model_ids)
    redefined = [r.id for r in rows if r.id not in known or known[r.id].version != r.version]
    republished = [r.id for r in rows if r.id not in known or known[r.id].published != r.published]
    definitions = read_definitions(connection, redefined) if redefined else {}
    stored = store.read_publications(connection, republished) if republished else {}

    states = {}
    for row in rows:
        publication = None
        if row.id in stored:
            publication = Publication.load(stored[row.id].head, stored[row.id].distribution)
        elif row.published:
            publication = known[row.id].publication
        states[row.id] = ModelState(
            id=row.id,
            version=row.version,
            horizons=(
                definitions[row.id]["horizons"] if row.id in definitions else known[row.id].horizons
            ),
            wanted=row.wanted,
            settled=row.settled,
            next_change_at=row.next_change_at,
            error=refresh_error(row),
            published=row.published,
            publication=publication,
            refreshes=row.refreshes,
            refresh_seconds=row.refresh_seconds,
        )
    return states
