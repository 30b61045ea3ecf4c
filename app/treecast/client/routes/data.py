"""Series and their observations."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict, Unpack

from treecast.client.calls import Call, Progress, When, as_id, as_json, fields, path_of
from treecast.client.routes.base import Routes
from treecast.contract.observations import Observation, ObservationList, UploadResult
from treecast.contract.series import Series, SeriesList
from treecast.terms import DecimalMark, Delimiter, Frequency, Kind, OnConflict, Unit

if TYPE_CHECKING:
    import pandas as pd

Data: TypeAlias = (
    "pd.DataFrame | pd.Series[Any] | Sequence[Mapping[str, Any]] | os.PathLike[str] | str | bytes"
)


class SeriesOptions(TypedDict, total=False):
    kind: Kind | None
    frequency: Frequency | None
    unit: Unit | None
    publication_lag_days: int | None


class UploadOptions(SeriesOptions, total=False):
    available_at: When | None
    on_conflict: OnConflict | None
    dry_run: bool | None
    column: str | Sequence[str] | None
    series: str | None
    date_column: str | None
    sheet: str | None
    table: int | None
    day_first: bool | None
    decimal: DecimalMark | None
    delimiter: Delimiter | None
    missing: str | Sequence[str] | None


class Period(TypedDict, total=False):
    """The dates from `start` to `end`, both included, as they were known at `as_of`."""

    as_of: When | None
    start: When | None
    end: When | None


class DataRoutes(Routes):
    async def upload(
        self, data: Data, *, progress: Progress | None = None, **options: Unpack[UploadOptions]
    ) -> UploadResult:
        """Store a DataFrame, a Series, a list of records, or a file given by its path or bytes."""
        content = await self._session.wire.compute(lambda: _content(data))
        call = Call(
            "POST",
            "/observations",
            fields(**options),
            content,
            content_type="application/octet-stream",
            idempotent=True,
            progress=progress,
        )
        return await self._reply(UploadResult, call)

    async def values(self, series: str | Iterable[str], **period: Unpack[Period]) -> "pd.DataFrame":
        """A wide frame: a row per date, and a column per series in the order asked."""
        ids = _ids(series)
        long = await self.observations(ids, **period)
        wide = long.pivot(index="date", columns="series", values="value")
        return wide.reindex(columns=ids).rename_axis(columns=None)

    async def observations(
        self,
        series: str | Iterable[str],
        *,
        vintages: Literal["latest", "all"] | None = None,
        **period: Unpack[Period],
    ) -> "pd.DataFrame":
        """A long frame that `upload` takes back. `all` adds revisions, and a `retracted` column."""
        query = fields(series=_ids(series), vintages=vintages, **period)
        frame = await self._frame(Observation, "/observations", query)
        # In an export, only a retraction has no number.
        return frame.assign(retracted=frame["value"].isna()) if vintages == "all" else frame

    async def list_observations(
        self,
        series: str | Iterable[str],
        *,
        vintages: Literal["latest", "all", "audit"] | None = None,
        **period: Unpack[Period],
    ) -> list[Observation]:
        query = fields(series=_ids(series), vintages=vintages, **period)
        return await self._items(ObservationList, lambda p: p.observations, "/observations", query)

    async def retract(self, series: str, date: When) -> None:
        """Withdraw a date's value from now on. Earlier `as_of` answers keep it."""
        await self.request("DELETE", "/observations", series=series, date=date)

    async def list_series(self) -> list[Series]:
        return await self._items(SeriesList, lambda page: page.series, "/series")

    async def get_series(self, series: str) -> Series:
        return await self._reply(Series, Call("GET", path_of("series", series)))

    async def put_series(self, series: str, **options: Unpack[SeriesOptions]) -> Series:
        """An option that is left out keeps its value, and None goes back to its default."""
        call = Call("PUT", path_of("series", series), body=as_json(options))
        return await self._reply(Series, call)

    async def delete_series(self, series: str) -> None:
        await self.request("DELETE", path_of("series", series))


def _ids(series: str | Iterable[str]) -> list[str]:
    return list(dict.fromkeys(map(as_id, [series] if isinstance(series, str) else series)))


def _content(data: Data) -> bytes:
    if isinstance(data, bytes):
        return data
    if isinstance(data, str | os.PathLike):
        return Path(data).read_bytes()
    if isinstance(data, Sequence):
        return as_json({"observations": data})
    from treecast.client.frames.writing import write_frame

    return write_frame(data)
