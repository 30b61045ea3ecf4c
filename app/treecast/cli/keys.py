"""Keys, straight on the database: the way back in when no admin key is left."""

from typing import TYPE_CHECKING, Annotated

import typer

from treecast.terms import Scope

if TYPE_CHECKING:
    from treecast.store.database import Database

app = typer.Typer(help="Make, list and revoke API keys, on the database.", no_args_is_help=True)


@app.command()
def create(name: str, scope: Annotated[Scope, typer.Option()] = "read") -> None:
    """Make a key and print it, this once."""
    from pydantic import ValidationError

    from treecast.contract.keys import KeyRequest
    from treecast.services.keys import create_key

    try:
        request = KeyRequest(name=name, scope=scope)
    except ValidationError:
        raise typer.BadParameter("a name is 1 to 200 printable characters") from None
    made = create_key(_database(), request)
    typer.echo(f"Made the {scope} key {made.id}:", err=True)
    typer.echo(made.key)


@app.command("list")
def list_keys() -> None:
    """List the keys: id, scope, date made and name."""
    from treecast.services import keys

    for key in keys.list_keys(_database()).keys:
        typer.echo(f"{key.id}  {key.scope:5}  {key.created_at:%Y-%m-%d}  {key.name}")


@app.command()
def revoke(key_id: Annotated[str, typer.Argument(metavar="ID")]) -> None:
    """Revoke a key. Running servers refuse it within 2 seconds."""
    from treecast.services.keys import revoke_key

    revoke_key(_database(), key_id)


def _database() -> "Database":
    from treecast.settings import load_settings
    from treecast.store.database import open_database
    from treecast.store.migrations import migrate

    database = open_database(load_settings().resolve_database_url())
    migrate(database)
    return database
