"""Series, their values, and how an upload was read."""

from rich.console import Console
from rich.text import Text

from treecast.cli.views.layout import facts, plain, show_table, show_warnings
from treecast.contract.files import FileReport
from treecast.contract.observations import Counts, DatedValue, ObservationList, UploadResult
from treecast.contract.series import Series, SeriesList
from treecast.terms import RETRACTED

MAX_NAMED = 12


def show_series_list(console: Console, listed: SeriesList) -> None:
    headers = ["Series", "Kind", "Frequency", ">Lag", ">Values", "First", "Last", ""]
    rows = [
        (*_definition(each), f"{each.count:,}", each.first, each.last, _lateness(each))
        for each in listed.series
    ]
    show_table(console, headers, rows, "No series yet: `treecast ingest FILE` uploads some.")


def show_series(console: Console, series: Series) -> None:
    show_series_list(console, SeriesList(series=[series]))


def show_observations(console: Console, listed: ObservationList) -> None:
    rows = [
        (
            each.series,
            each.date,
            RETRACTED if each.retracted else each.value,
            each.available_at.isoformat(" ", "seconds").removesuffix("+00:00"),
        )
        for each in listed.observations
    ]
    show_table(console, ["Series", "Date", ">Value", "Available at (UTC)"], rows, "No values.")


def show_upload(console: Console, result: UploadResult, name: str) -> None:
    counts = ", ".join(f"{getattr(result, kind):,} {kind}" for kind in Counts.model_fields)
    note = "  (dry run)" if result.dry_run else ""
    console.print(Text.assemble(plain(name, "bold"), f": {counts}", (note, "yellow")))
    if result.file:
        console.print(facts(_reading(result.file)))
    headers = ["Series", "Kind", "Frequency", ">Lag", ">Rows", "First read", "Last read"]
    rows = [
        (
            *_definition(each),
            f"{each.inserted + each.revised + each.unchanged:,}",
            _dated(each.first_read),
            _dated(each.last_read),
        )
        for each in result.series
    ]
    console.print()
    show_table(console, headers, rows)
    show_warnings(console, [*(result.file.notes if result.file else []), *result.warnings])
    console.print()


def _definition(series: Series) -> tuple[object, ...]:
    kind = f"{series.kind} in %" if series.unit == "percent" else series.kind
    return series.id, kind, series.frequency, series.publication_lag_days


def _lateness(series: Series) -> Text:
    return plain("late" if series.late else "", "yellow")


def _dated(read: DatedValue | None) -> str | None:
    return f"{read.date}  {read.value:.7g}" if read else None


def _reading(file: FileReport) -> list[tuple[str, str]]:
    how = [
        f"{file.format}, {file.layout}",
        file.sheet and f"sheet '{file.sheet}'",
        f"rows {file.first_row:,} to {file.last_row:,}",
        f"dates in '{file.date_column}'",
        file.date_order and file.date_order.replace("_", " "),
        "decimal commas" if file.decimal == "comma" else None,
    ]
    lines = {
        "Read as": ", ".join(filter(None, how)),
        "Columns left": _some(file.columns_left),
        "Other sheets": _some(file.other_sheets),
        "Other tables": _some(file.other_tables),
    }
    return [(label, text) for label, text in lines.items() if text]


def _some(names: list[str]) -> str:
    more = f" and {len(names) - MAX_NAMED} more" if len(names) > MAX_NAMED else ""
    return "; ".join(names[:MAX_NAMED]) + more
