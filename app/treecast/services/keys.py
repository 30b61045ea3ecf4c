"""Making, listing and revoking API keys."""

import hashlib
import secrets

from treecast.contract.keys import Key, KeyList, KeyRequest, NewKey
from treecast.errors import NotFound
from treecast.store import keys as store
from treecast.store.database import Database
from treecast.terms import Scope


def digest(secret: bytes) -> str:
    # A made key has 256 random bits, so a fast hash is as safe as a slow one.
    return hashlib.sha256(secret).hexdigest()


def create_key(database: Database, request: KeyRequest) -> NewKey:
    secret = f"tc_{secrets.token_urlsafe(32)}"
    with database.write() as connection:
        row = store.insert_key(
            connection,
            id=f"k_{secrets.token_hex(8)}",
            name=request.name,
            scope=request.scope,
            digest=digest(secret.encode()),
        )
    return NewKey(**row._asdict(), key=secret)


def list_keys(database: Database) -> KeyList:
    with database.read() as connection:
        return KeyList(keys=[Key(**row._asdict()) for row in store.list_keys(connection)])


def scopes_by_digest(database: Database) -> dict[str, Scope]:
    with database.read() as connection:
        return {row.digest: row.scope for row in store.list_keys(connection)}


def revoke_key(database: Database, key_id: str) -> None:
    with database.write() as connection:
        if not store.delete_key(connection, key_id):
            raise NotFound(f"There is no key '{key_id}'.")
