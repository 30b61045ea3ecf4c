"""A database and its two kinds of transaction, alike on SQLite and on Postgres."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any

import psycopg
import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from treecast.errors import InvalidInput, Unavailable

SQLITE_BUSY_SECONDS = 60
# A lost network must surface as an error, not as a call that never returns.
POSTGRES_OPTIONS = {
    "connect_timeout": "5",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "15000",
    "application_name": "treecast",
}
Row = sa.Row[*tuple[Any, ...]]

_OUTAGES = (
    psycopg.OperationalError,
    psycopg.InterfaceError,
    psycopg.errors.ReadOnlySqlTransaction,  # a standby, during a failover
    psycopg.errors.InternalError_,  # a quota or a file size limit, among others
    sqlite3.OperationalError,
)


class Database:
    def __init__(self, url: str) -> None:
        self.url = url
        self.address = _parse(url)
        self.is_postgres = self.address.get_backend_name() == "postgresql"
        if self.is_postgres:
            self.engine = sa.create_engine(
                self.address, max_overflow=16, pool_pre_ping=True, hide_parameters=True
            )
            sa.event.listen(self.engine, "connect", _configure_postgres)
        else:
            self.engine = sa.create_engine(
                self.address,
                max_overflow=16,
                hide_parameters=True,
                connect_args={"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None},
            )
            sa.event.listen(self.engine, "connect", _configure_sqlite)

    def __reduce__(self) -> tuple[Any, ...]:
        # A subprocess gets connections of its own, and keeps them from call to call.
        return open_database, (self.url,)

    @property
    def conninfo(self) -> str:
        """The Postgres address as libpq reads it."""
        parameters: dict[str, Any] = {
            **self.address.translate_connect_args(username="user", database="dbname"),
            **self.address.query,
        }
        return psycopg.conninfo.make_conninfo(**parameters)

    @contextmanager
    def read(self) -> Iterator[sa.Connection]:
        """One snapshot."""
        with outage_as_unavailable(), self.engine.connect() as connection:
            if self.is_postgres:
                connection.execution_options(isolation_level="REPEATABLE READ")
            else:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sa.Connection]:
        """One transaction, committed when the block ends without an error."""
        with outage_as_unavailable(), self.engine.begin() as connection:
            if not self.is_postgres:
                # SQLite has no row locks, so a writer takes the only lock at the start.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    def close(self) -> None:
        self.engine.dispose()


@cache
def open_database(url: str) -> Database:
    return Database(url)


def is_postgres(connection: sa.Connection) -> bool:
    return connection.dialect.name == "postgresql"


def insert_into(connection: sa.Connection, table: sa.Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that can be told what to do on a conflict."""
    return postgresql.insert(table) if is_postgres(connection) else sqlite.insert(table)


def database_now(connection: sa.Connection) -> datetime:
    """The one clock that all hosts share, so that no worker takes a stored row for a future one."""
    if is_postgres(connection):
        now: datetime = connection.exec_driver_sql("SELECT clock_timestamp()").scalar_one()
        return now.astimezone(UTC)
    return datetime.now(UTC)


def _parse(url: str) -> sa.URL:
    try:
        address = sa.make_url(url)
    except (ArgumentError, ValueError):
        address = sa.URL.create("unknown")
    if address.get_backend_name() in ("postgresql", "postgres"):
        return address.set(
            drivername="postgresql+psycopg", query={**POSTGRES_OPTIONS, **address.query}
        )
    if address.get_backend_name() == "sqlite" and address.database not in (None, "", ":memory:"):
        return address
    raise InvalidInput.of(
        "TREECAST_DATABASE_URL", "give postgresql://user:password@host/name or sqlite:///file"
    )


def _configure_postgres(connection: psycopg.Connection, _: object) -> None:
    # By default, a host that vanished in a transaction would keep its locks for two hours.
    connection.execute(
        "SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; "
        "SET tcp_keepalives_count = 4"
    )
    connection.commit()


def _configure_sqlite(connection: sqlite3.Connection, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


@contextmanager
def outage_as_unavailable() -> Iterator[None]:
    try:
        yield
    except (DBAPIError, *_OUTAGES) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        if not isinstance(cause, _OUTAGES):
            raise
        reason = str(cause).partition("\n")[0]
        raise Unavailable(f"The database is unavailable ({reason}).", retry_after=2) from error
