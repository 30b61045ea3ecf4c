"""The fits of model signals. Any may be deleted: it is made again when it is next needed."""

from collections.abc import Collection, Mapping
from datetime import timedelta

import numpy as np
import sqlalchemy as sa

from treecast.core.arrays import Floats
from treecast.store.database import database_now, insert_into
from treecast.store.membership import among
from treecast.store.schema.fits import fits

# Longer than a month, so that a monthly model finds its fits at each new row.
KEPT_UNUSED_FOR = timedelta(days=45)
# Use is noted this seldom, so that most refreshes write nothing here.
USE_NOTED_EVERY = timedelta(days=7)
_DOUBLE = "<f8"


def read_fits(
    connection: sa.Connection, keys: Collection[str]
) -> tuple[dict[str, Floats | str], set[str]]:
    """The numbers or the failure under each known key, and the keys whose use is to be noted."""
    noted_since = database_now(connection) - USE_NOTED_EVERY
    rows = connection.execute(sa.select(fits).where(among(fits.c.key, keys))).all()
    found = {
        row.key: row.failure if row.numbers is None else np.frombuffer(row.numbers, _DOUBLE)
        for row in rows
    }
    return found, {row.key for row in rows if row.used_at < noted_since}


def keep_fits(connection: sa.Connection, used: Mapping[str, Floats | str]) -> None:
    """Store the new ones, and note the use of the others."""
    now = database_now(connection)
    # In key order, so that two refreshes that share fits cannot deadlock.
    rows = [
        {"key": key, "used_at": now, "failure": fit, "numbers": None}
        if isinstance(fit, str)
        else {"key": key, "used_at": now, "failure": None, "numbers": fit.astype(_DOUBLE).tobytes()}
        for key, fit in sorted(used.items())
    ]
    insert = insert_into(connection, fits)
    upsert = insert.on_conflict_do_update(
        index_elements=[fits.c.key], set_={"used_at": insert.excluded.used_at}
    )
    connection.execute(upsert, rows)


def prune_fits(connection: sa.Connection) -> None:
    unused = sa.select(fits.c.key).where(
        fits.c.used_at < database_now(connection) - KEPT_UNUSED_FOR
    )
    connection.execute(
        fits.delete().where(fits.c.key.in_(unused.with_for_update(skip_locked=True)))
    )
