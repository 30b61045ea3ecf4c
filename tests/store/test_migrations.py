import subprocess
from importlib.resources import files

import pytest
from alembic import command

from tests.support.server import TREECAST, environment
from treecast.errors import Conflict, Unavailable
from treecast.store.database import Database
from treecast.store.migrations import _config, migrate, require_current_schema


def test_the_migrations_give_exactly_the_declared_schema(database):
    config = _config()
    with database.write() as connection:
        config.attributes["connection"] = connection
        command.check(config)


def test_procrastinate_still_has_the_schema_that_databases_were_made_with():
    """If this fails, existing databases need a migration that applies procrastinate's new ones."""
    scripts = [script.name for script in files("procrastinate.sql.migrations").iterdir()]
    newest = max(name for name in scripts if name.endswith(".sql"))
    assert newest == "03.04.00_50_post_add_retry_failed_job_procedure.sql"


def test_processes_that_start_together_migrate_once(database_url):
    with pytest.raises(Unavailable, match="treecast migrate"):
        require_current_schema(Database(database_url))
    settings = environment(database_url=database_url)
    started = [
        subprocess.Popen([TREECAST, "migrate"], env=settings, stdout=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    said = sorted(process.communicate()[0] for process in started)
    assert said == ["Migrated the database.\n", "The database is up to date.\n"]
    require_current_schema(Database(database_url))


def test_a_newer_schema_is_refused(database):
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Conflict, match=r"9999.*newer"):
        migrate(database)
