"""Runs migrations on the connection that `treecast migrate` hands over, or for `alembic` itself."""

from importlib import import_module
from pkgutil import iter_modules

from alembic import context

from treecast.settings import load_settings
from treecast.store import schema
from treecast.store.database import Database
from treecast.store.schema.base import metadata


def is_ours(name, kind, _parents):
    return not (kind == "table" and name.startswith("procrastinate_"))


def run(connection):
    for module in iter_modules(schema.__path__):
        import_module(f"{schema.__name__}.{module.name}")
    context.configure(
        connection=connection,
        target_metadata=metadata,
        include_name=is_ours,
        compare_server_default=True,
        render_as_batch=True,
    )
    context.run_migrations()


if given := context.config.attributes.get("connection"):
    run(given)
else:
    with Database(load_settings().resolve_database_url()).write() as own:
        run(own)
