"""Why a forecast moved: what differs from the one published before it."""

from itertools import zip_longest
from typing import Any

from treecast.contract.forecasts import Forecast, Level
from treecast.contract.record import Changes, DataChanges, LevelChange, Move, SignalMove, Switch
from treecast.services.forecasts.record import existing_forecast
from treecast.store.database import Database
from treecast.store.forecasts import find_last


def explain(database: Database, forecast_id: str) -> Changes:
    with database.read() as connection:
        row = existing_forecast(connection, forecast_id)
        previous = find_last(connection, row.model_id, row.horizon, before=row.position)
    if previous is None:
        return Changes(id=forecast_id, previous=None)
    old, new = Forecast.model_validate_json(previous.body), Forecast.model_validate_json(row.body)
    data = DataChanges(
        origin_before=old.origin,
        origin_after=new.origin,
        series=_differing(previous.inputs["series"], row.inputs["series"]),
        signals=[
            SignalMove(
                signal=name,
                before=previous.inputs["signals"][name],
                after=row.inputs["signals"][name],
            )
            for name in _differing(previous.inputs["signals"], row.inputs["signals"])
        ],
    )
    switched = old.attachment != new.attachment
    return Changes(
        id=forecast_id,
        previous=old.id,
        model_version=_move(old.model_version, new.model_version),
        data=data if data.series or data.signals or old.origin != new.origin else None,
        estimate=_move(old.estimate, new.estimate),
        naive=_move(old.alpha.naive, new.alpha.naive),
        volatility=_move(old.alpha.volatility, new.alpha.volatility),
        attachment=Switch(before=old.attachment, after=new.attachment) if switched else None,
        levels=[
            _level_change(level, before, after)
            for level, (before, after) in enumerate(zip_longest(old.levels, new.levels))
            if before != after
        ],
    )


def _differing(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    return sorted(name for name in before.keys() & after.keys() if before[name] != after[name])


def _move(before: float, after: float) -> Move | None:
    return Move(before=before, after=after) if before != after else None


def _level_change(level: int, before: Level | None, after: Level | None) -> LevelChange:
    parts = {
        part: {"before": getattr(before, part, None), "after": getattr(after, part, None)}
        for part in ("signal", "estimate", "lower", "upper")
    }
    return LevelChange.model_validate({"level": level, **parts})
