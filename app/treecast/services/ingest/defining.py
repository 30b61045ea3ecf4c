"""What a series is, from what is stored, what the upload says and what its dates show."""

from dataclasses import replace

import numpy as np

from treecast.contract.series import SeriesFields
from treecast.core.periods import infer_frequency, is_slower
from treecast.errors import Conflict, InvalidInput
from treecast.files.types import SeriesRows
from treecast.services.series.defining import check_unit
from treecast.store.series import StoredSeries
from treecast.terms import Frequency


def define(stored: StoredSeries, read: SeriesRows, given: SeriesFields) -> StoredSeries:
    series = stored
    if series.is_new:
        kind = given.kind or "indicator"
        unit = given.unit or ("percent" if kind == "return" and read.percent else "decimal")
        series = replace(series, kind=kind, unit=unit)
        check_unit(series)
    if series.publication_lag_days is None:
        series = replace(series, stated_lag_days=given.publication_lag_days)
    if series.frequency is None:
        series = replace(series, frequency=given.frequency or _read_frequency(read))

    for field in SeriesFields.model_fields:
        said, held = getattr(given, field), getattr(series, field)
        if said is not None and said != held:
            message = (
                f"'{series.id}' has {field} {held}, and the upload says {said}. Leave `{field}` "
                f"out, or change the series with PUT /series/{series.id}."
            )
            raise Conflict(message, [{"field": field, "message": message}])
    hint = read.frequency_hint
    if hint and series.frequency and is_slower(hint, than=series.frequency):
        raise (InvalidInput if stored.is_new else Conflict)(
            f"The dates of '{series.id}' are written as {hint} periods, and its frequency is "
            f"{series.frequency}. Check `frequency` and `table`, or use another id."
        )
    return series


def _read_frequency(read: SeriesRows) -> Frequency | None:
    dates = read.dates[~np.isnan(read.values)]
    found, hint = infer_frequency(dates), read.frequency_hint
    if hint and not (found and is_slower(found, than=hint)):
        return hint
    if found or not len(dates):
        return found
    cause = "a single date" if dates.min() == dates.max() else "dates at uneven intervals"
    raise InvalidInput.of(
        "frequency",
        f"the new series '{read.id}' has {cause}, so say whether it is daily, weekly, monthly, "
        "quarterly or annual",
    )
