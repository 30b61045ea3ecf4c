"""`treecast models`: definitions and their versions."""

from typing import Annotated

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import Document, Id, Json, default_of

app = typer.Typer(help="List, define, restore and delete models.")


@default_of(app)
@app.command("list")
def list_models(as_json: Json = False) -> None:
    """List the models. This is the default."""
    from treecast.cli.terminal import show
    from treecast.cli.views.models import show_models
    from treecast.contract.models import ModelList

    with connect(as_json) as client:
        show(ModelList(models=client.list_models(), next=None), show_models, as_json)


@app.command()
def apply(
    file: Document,
    model: Annotated[
        str | None, typer.Option("--id", help="By default the file's `id`, or else its name.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Define a model from a file, or change it. An unchanged file makes no new version."""
    from treecast.cli.documents import STANDARD_INPUT, read_document
    from treecast.cli.terminal import show
    from treecast.cli.views.models import show_model

    with connect(as_json) as client:
        definition = read_document(file)
        model = model or definition.get("id")
        if model is None and file == STANDARD_INPUT:
            raise typer.BadParameter("standard input has no name, so give one", param_hint="--id")
        show(client.put_model(str(model or file.stem), definition), show_model, as_json)


@app.command("show")
def show_one(model: Id, as_json: Json = False) -> None:
    """Show a model's definition. `apply` takes its JSON back."""
    from treecast.cli.terminal import show
    from treecast.cli.views.models import show_model

    with connect(as_json) as client:
        show(client.get_model(model), show_model, as_json)


@app.command()
def versions(model: Id, as_json: Json = False) -> None:
    """List every definition that a model has had."""
    from treecast.cli.terminal import show
    from treecast.cli.views.models import show_versions
    from treecast.contract.models import VersionList

    with connect(as_json) as client:
        show(VersionList(versions=client.list_versions(model), next=None), show_versions, as_json)


@app.command()
def restore(
    model: Id, version: Annotated[int, typer.Argument(metavar="VERSION")], as_json: Json = False
) -> None:
    """Make an earlier definition the newest version."""
    from treecast.cli.terminal import show
    from treecast.cli.views.models import show_model

    with connect(as_json) as client:
        show(client.restore_version(model, version), show_model, as_json)


@app.command()
def delete(model: Id) -> None:
    """Delete a model. Its published forecasts stay on the record."""
    with connect() as client:
        client.delete_model(model)
