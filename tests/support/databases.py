"""Databases that are ready for use."""

from contextlib import closing

from treecast.services.demo import load_demo
from treecast.store.database import Database
from treecast.store.migrations import migrate


def migrated(url):
    """As a context manager, which closes it."""
    database = Database(url)
    migrate(database)
    return closing(database)


def with_demo(url):
    """The URL again, once its database holds the demo's data and model."""
    with migrated(url) as database:
        load_demo(database)
    return url
