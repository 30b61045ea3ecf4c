"""`treecast alphas`: views into alphas."""

import typer

from treecast.cli.commands.connection import connect
from treecast.cli.commands.options import RESEARCH, Document, Json

app = typer.Typer()


@app.command(rich_help_panel=RESEARCH)
def alphas(file: Document, as_json: Json = False) -> None:
    """Turn views into alphas.

    The file holds `assets` and `sources`; or a `target` and `signals` to estimate from stored
    series; or the `forecasts` and covariances of the general formula.
    """
    from treecast.cli.documents import read_document
    from treecast.cli.terminal import show
    from treecast.cli.views import alphas as views
    from treecast.contract.alphas import Alphas, EstimatedAlphas, GeneralAlphas

    with connect(as_json) as client:
        request = read_document(file)

        def answer(path: str) -> bytes:
            return client.request("POST", path, body=request).content

        if "target" in request:
            estimated = EstimatedAlphas.model_validate_json(answer("/alphas/estimate"))
            show(estimated, views.show_estimated_alphas, as_json)
        elif "forecasts" in request:
            general = GeneralAlphas.model_validate_json(answer("/alphas/general"))
            show(general, views.show_general_alphas, as_json)
        else:
            show(Alphas.model_validate_json(answer("/alphas")), views.show_alphas, as_json)
