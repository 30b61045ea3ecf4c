"""Saving, reading and deleting models."""

from collections.abc import Collection

from treecast.contract.base import Notice, PageQuery
from treecast.contract.models import Model, ModelDefinition, ModelList, ModelVersion, VersionList
from treecast.errors import NotFound
from treecast.services.definitions import existing_model, no_such_model, resolve_definition
from treecast.services.paging import first_page, numeric_cursor
from treecast.store import models as store
from treecast.store.database import Database, Row

MAX_VERSION = 2**31 - 1
CRASHED = "crashed"


def put_model(database: Database, model_id: str, given: ModelDefinition) -> tuple[Model, bool]:
    """The model, and whether it is new. The same definition again makes no new version."""
    with database.write() as connection:
        definition = resolve_definition(connection, given, lock=True)
        store.reserve_id(connection, model_id)
        store.lock_model(connection, model_id)
        before = store.find_model(connection, model_id)
        if before is None or ModelDefinition.model_validate(before.definition) != definition:
            written = definition.model_dump(mode="json")
            store.add_version(connection, model_id, written, definition.series_ids)
        elif before.error_code == CRASHED:  # The cause may have gone, with more memory or a fix.
            store.mark_model(connection, model_id)
        return _as_model(existing_model(connection, model_id)), before is None


def restore_version(database: Database, model_id: str, version: int) -> Model:
    """Make an earlier definition the newest version."""
    with database.read() as connection:
        existing_model(connection, model_id)
        rows = store.list_versions(connection, model_id, after=version - 1, limit=1)
    if not rows:
        raise NotFound(f"Model '{model_id}' has no version {version}.")
    return put_model(database, model_id, ModelDefinition.model_validate(rows[0].definition))[0]


def get_model(database: Database, model_id: str) -> Model:
    with database.read() as connection:
        return _as_model(existing_model(connection, model_id))


def list_models(database: Database, query: PageQuery) -> ModelList:
    with database.read() as connection:
        rows = store.list_models(connection, query.cursor or "", query.limit + 1)
    page, cursor = first_page(rows, query.limit, lambda row: row.id)
    return ModelList(models=[_as_model(row) for row in page], next=cursor)


def list_versions(database: Database, model_id: str, query: PageQuery) -> VersionList:
    after = numeric_cursor(query.cursor, MAX_VERSION)
    with database.read() as connection:
        existing_model(connection, model_id)
        rows = store.list_versions(connection, model_id, after, query.limit + 1)
    page, cursor = first_page(rows, query.limit, lambda row: row.version)
    versions = [
        ModelVersion(id=model_id, version=row.version, created_at=row.created_at, **row.definition)
        for row in page
    ]
    return VersionList(versions=versions, next=cursor)


def delete_model(database: Database, model_id: str) -> None:
    """Its published forecasts stay on the record."""
    with database.write() as connection:
        row = store.lock_model(connection, model_id)
        if row is None or row.deleted:
            raise no_such_model(model_id)
        store.delete_model(connection, model_id)


def models_reading(database: Database, series_ids: Collection[str]) -> list[str]:
    with database.read() as connection:
        return store.readers(connection, *series_ids)


def refresh_error(row: Row) -> Notice | None:
    return Notice(code=row.error_code, message=row.error_message) if row.error_code else None


def _as_model(row: Row) -> Model:
    error = refresh_error(row)
    return Model(
        id=row.id,
        version=row.version,
        created_at=row.created_at,
        status="failed" if error else "pending" if row.wanted > row.settled else "ready",
        error=error,
        **row.definition,
    )
