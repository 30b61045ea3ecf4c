"""Starting a server or a worker."""

import asyncio
import os
import signal
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from typing import Any

import uvicorn

from treecast.api.telemetry.logs import configure_logging
from treecast.contract.keys import KeyRequest
from treecast.errors import InvalidInput, Unavailable
from treecast.services.keys import create_key, list_keys
from treecast.settings import load_settings
from treecast.store.database import Database, open_database
from treecast.store.migrations import migrate
from treecast.worker.exits import exit_in_time
from treecast.worker.main import Worker

DATABASE_PATIENCE_SECONDS = 10

UVICORN_OPTIONS: dict[str, Any] = {
    "log_config": None,
    "access_log": False,
    "server_header": False,
    "ws": "none",
    "lifespan": "on",
    "timeout_graceful_shutdown": 20,
    # Longer than a client's idle time, so that it is never the server that closes under a request.
    "timeout_keep_alive": 75,
}


def run_server(host: str, port: int, processes: int, worker: bool) -> None:
    settings = load_settings()
    database = open_database(settings.resolve_database_url())
    if processes > 1:
        _require_postgres(database, "Several processes need")
    _migrate_once_reachable(database)
    if not settings.api_key and not list_keys(database).keys:
        made = create_key(database, KeyRequest(name="first", scope="admin"))
        print(f"Made an admin key, which is shown only this once:\n\n  {made.key}\n", flush=True)
    database.close()
    configure_logging()
    # uvicorn raises SIGTERM again once it has drained; exiting on it lets the clean-up run.
    signal.signal(signal.SIGTERM, exit_cleanly)
    with ExitStack() as cleanup:
        if not worker:
            os.environ["TREECAST_WORKER"] = "false"
        if processes > 1:
            shared = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="treecast-metrics-"))
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = shared
        uvicorn.run(
            "treecast.api.app:app_from_environment",
            factory=True,
            host=host,
            port=port,
            workers=processes,
            timeout_worker_healthcheck=60,
            **UVICORN_OPTIONS,
        )


def run_worker() -> None:
    settings = load_settings()
    database = open_database(settings.resolve_database_url())
    _require_postgres(database, "A separate worker needs")
    _migrate_once_reachable(database)
    configure_logging()

    async def work_until_signalled() -> None:
        work = asyncio.create_task(Worker(database, settings).work())

        def stop() -> None:
            exit_in_time()
            work.cancel()

        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stop)
        with suppress(asyncio.CancelledError):
            await work

    asyncio.run(work_until_signalled())


def exit_cleanly(*_: object) -> None:
    sys.exit(0)


def _migrate_once_reachable(database: Database) -> None:
    """A database that starts or restarts beside the service gets a moment to come up."""
    deadline = time.monotonic() + DATABASE_PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with suppress(Unavailable):
            migrate(database)
            return
        time.sleep(0.5)
    migrate(database)


def _require_postgres(database: Database, who_needs: str) -> None:
    if not database.is_postgres:
        raise InvalidInput(
            f"{who_needs} Postgres: set TREECAST_DATABASE_URL to postgresql://…. "
            "On SQLite, `treecast serve` is one process with its own worker."
        )
