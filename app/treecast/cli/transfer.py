"""A store as a folder: `contents.json` has the definitions, and CSV files the observations."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, NonNegativeInt, ValidationError

from treecast.cli.views.layout import counted
from treecast.client import Client
from treecast.client.calls import Progress
from treecast.contract.models import ModelVersion
from treecast.contract.series import Series, SeriesFields
from treecast.errors import Conflict, InvalidInput

CONTENTS = "contents.json"
# A file is one request each way, so its ids must fit in a URL and its rows in a body.
SERIES_PER_FILE = 100
DATES_PER_FILE = 500_000


class Contents(BaseModel):
    format: Literal[1] = 1
    series: list[Series]
    models: list[ModelVersion]
    files: NonNegativeInt

    @property
    def summary(self) -> str:
        return f"{len(self.series):,} series and {counted(len(self.models), 'model')}"


def export_store(client: Client, folder: Path, progress: Progress) -> Contents:
    if folder.exists() and any(folder.iterdir()):
        raise Conflict(f"{folder} is not empty. Export to a new folder.")
    models, series = client.list_models(), client.list_series()
    folder.mkdir(parents=True, exist_ok=True)
    batches = list(_batches(series))
    for number, ids in enumerate(batches):
        table = client.request("GET", "/observations", series=ids, vintages="all", format="csv")
        _file(folder, number).write_bytes(table.content)
        progress((number + 1) / len(batches))
    if _versions(client.list_series()) != _versions(series):
        raise Conflict("Series changed during the export. Pause uploads, and export again.")
    contents = Contents(series=series, models=list(models), files=len(batches))
    # Last, so that an export which was cut short cannot be loaded.
    (folder / CONTENTS).write_text(contents.model_dump_json(indent=1), encoding="utf-8")
    return contents


def load_store(client: Client, folder: Path, resume: bool, progress: Progress) -> Contents:
    contents = _read_contents(folder)
    if not resume:
        _refuse_existing("series", contents.series, client.list_series())
        _refuse_existing("model", contents.models, client.list_models())
    steps, done = len(contents.series) + contents.files * SERIES_PER_FILE + len(contents.models), 0
    for series in contents.series:
        client.put_series(series.id, **series.model_dump(include=set(SeriesFields.model_fields)))
        progress((done := done + 1) / steps)
    for number in range(contents.files):
        table = _file(folder, number).read_bytes()
        if table.strip().count(b"\n"):
            client.upload(table)
        progress((done := done + SERIES_PER_FILE) / steps)
    _check_counts(contents.series, client.list_series())
    for model in contents.models:
        client.put_model(model.id, model)
        progress((done := done + 1) / steps)
    return contents


def _batches(series: Sequence[Series]) -> Iterator[list[str]]:
    ids: list[str] = []
    dates = 0
    for each in series:
        if ids and (len(ids) == SERIES_PER_FILE or dates + each.count > DATES_PER_FILE):
            yield ids
            ids, dates = [], 0
        ids.append(each.id)
        dates += each.count
    if ids:
        yield ids


def _file(folder: Path, number: int) -> Path:
    return folder / f"observations-{number + 1:04}.csv"


def _versions(series: Sequence[Series]) -> dict[str, int]:
    return {each.id: each.version for each in series}


def _read_contents(folder: Path) -> Contents:
    try:
        contents = Contents.model_validate_json((folder / CONTENTS).read_bytes())
    except (FileNotFoundError, ValidationError):
        raise InvalidInput(f"{folder} is no finished export: it has no valid {CONTENTS}.") from None
    for number in range(contents.files):
        if not _file(folder, number).is_file():
            raise InvalidInput(f"The export lacks {_file(folder, number)}.")
    return contents


def _refuse_existing(
    noun: str, wanted: Sequence[Series | ModelVersion], there: Sequence[Series | ModelVersion]
) -> None:
    if shared := sorted({each.id for each in wanted} & {each.id for each in there}):
        raise Conflict(
            f"The server already has the {noun} '{shared[0]}', so nothing was loaded. Load into an "
            "empty server, or finish a load that was cut short with --resume."
        )


def _check_counts(exported: Sequence[Series], stored: Sequence[Series]) -> None:
    counts = {each.id: each.count for each in stored}
    for each in exported:
        if counts.get(each.id, 0) < each.count:
            raise Conflict(
                f"'{each.id}' had {each.count:,} dates, and only {counts.get(each.id, 0):,} were "
                "loaded. Check that the export was copied whole, then load it with --resume."
            )
