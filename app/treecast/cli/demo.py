"""`treecast demo`: the main job, on sample data, in a database that is thrown away."""

import logging
import signal
import socket
import tempfile
from pathlib import Path

import uvicorn
from rich.console import Console

from treecast.api.app import create_app
from treecast.api.telemetry.logs import configure_logging
from treecast.cli.launch import UVICORN_OPTIONS, exit_cleanly
from treecast.cli.views.forecasts import show_forecast
from treecast.errors import Unavailable
from treecast.services.demo import fit_demo, load_demo
from treecast.settings import load_settings
from treecast.store.database import open_database
from treecast.store.migrations import migrate


def run_demo(port: int) -> None:
    configure_logging(logging.WARNING)
    signal.signal(signal.SIGTERM, exit_cleanly)
    console = Console(highlight=False)
    with _reserve(port) as reserved, tempfile.TemporaryDirectory(prefix="treecast-demo-") as folder:
        own = {"database_url": None, "data_dir": Path(folder), "worker": True}
        settings = load_settings().model_copy(update=own)
        database = open_database(settings.resolve_database_url())
        console.print("Fitting a model of the S&P 500. The first run also compiles its kernels.")
        migrate(database)
        load_demo(database)
        show_forecast(console, fit_demo(database))
        reserved.listen()
        address = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        console.print(
            "\nIt is marked stale because the sample data ends in 2018: "
            "nobody should act on it today.\n\n"
            f"  Dashboard  {address}\n  API docs   {address}/docs\n"
            f"  Forecast   curl {address}/forecast\n\n"
            "No key is needed here. Ctrl-C stops the demo and deletes its data."
        )
        config = uvicorn.Config(create_app(settings, keyless=True), **UVICORN_OPTIONS)
        uvicorn.Server(config).run([reserved])


def _reserve(port: int) -> socket.socket:
    """Before the fit, so that a port in use is known at once."""
    reserved = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        reserved.bind(("127.0.0.1", port))
    except OSError as error:
        raise Unavailable(f"Port {port}: {error.strerror}. Choose another with --port.") from None
    return reserved
