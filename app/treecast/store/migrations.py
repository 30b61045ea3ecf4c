"""Bringing a database's schema up to date, and telling whether it is."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from filelock import FileLock

from treecast.errors import Conflict, Unavailable
from treecast.store.database import Database

_ADVISORY_LOCK = int.from_bytes(b"treecast")


def migrate(database: Database) -> bool:
    """Upgrade in one transaction, one process at a time. True if there was anything to do."""
    with _sqlite_lock(database), database.write() as connection:
        if database.is_postgres:
            connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_ADVISORY_LOCK)))
        if _is_current(connection):
            return False
        config = _config()
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
        return True


def require_current_schema(database: Database) -> None:
    with database.read() as connection:
        if not _is_current(connection):
            raise Unavailable("The database's schema is out of date. Run `treecast migrate`.")


def _is_current(connection: sa.Connection) -> bool:
    revision = MigrationContext.configure(connection).get_current_revision()
    if revision is not None and revision not in _revisions():
        raise Conflict(
            f"The database's schema ({revision}) is newer than this treecast knows "
            f"({_revisions()[0]}). Upgrade treecast, or restore a backup."
        )
    return revision == _revisions()[0]


def _sqlite_lock(database: Database) -> AbstractContextManager[object]:
    # A new file's switch to WAL fails, rather than waits, when another process has it open.
    if database.is_postgres:
        return nullcontext()
    return FileLock(f"{database.address.database}.migrate.lock")


@cache
def _revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config() -> Config:
    package = Path(__file__).parents[1]
    in_wheel, in_checkout = package / "_migrations", package.parents[1] / "migrations"
    config = Config()
    location = in_wheel if in_wheel.is_dir() else in_checkout
    config.set_main_option("script_location", str(location).replace("%", "%%"))
    return config
