"""API keys, of which only digests are kept."""

from collections.abc import Sequence

import sqlalchemy as sa

from treecast.store.database import Row, database_now
from treecast.store.schema.operations import keys


def insert_key(connection: sa.Connection, **values: str) -> Row:
    statement = keys.insert().values(created_at=database_now(connection), **values)
    return connection.execute(statement.returning(keys)).one()


def list_keys(connection: sa.Connection) -> Sequence[Row]:
    return connection.execute(keys.select().order_by(keys.c.created_at, keys.c.id)).all()


def delete_key(connection: sa.Connection, key_id: str) -> bool:
    return connection.execute(keys.delete().where(keys.c.id == key_id)).rowcount > 0
