"""The commands that run the service."""

from typing import Annotated

import typer

PANEL = "Run the service"
DEFAULT_PORT = 8000

Port = Annotated[int, typer.Option(min=0, max=65535)]

app = typer.Typer()


@app.command(rich_help_panel=PANEL)
def demo(port: Port = DEFAULT_PORT) -> None:
    """Fit a model on sample data in a throwaway database, and serve it here without a key."""
    from treecast.cli.demo import run_demo

    run_demo(port)


@app.command(rich_help_panel=PANEL)
def serve(
    host: str = "127.0.0.1",
    port: Port = DEFAULT_PORT,
    processes: Annotated[int, typer.Option(min=1, help="More than one needs Postgres.")] = 1,
    worker: Annotated[bool, typer.Option(help="Run a worker in each process.")] = True,
) -> None:
    """Migrate the database, then serve the API and the dashboard."""
    from treecast.cli.launch import run_server

    run_server(host, port, processes, worker)


@app.command(rich_help_panel=PANEL)
def worker() -> None:
    """Run a worker without a server. It needs only a connection to Postgres."""
    from treecast.cli.launch import run_worker

    run_worker()


@app.command(rich_help_panel=PANEL)
def migrate() -> None:
    """Bring the database's schema up to date."""
    from treecast.settings import load_settings
    from treecast.store import migrations
    from treecast.store.database import open_database

    changed = migrations.migrate(open_database(load_settings().resolve_database_url()))
    print("Migrated the database." if changed else "The database is up to date.")
