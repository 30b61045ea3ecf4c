"""A model's definition: found, checked against the stored series, and read for a walk."""

import sqlalchemy as sa

from treecast.contract.models import ModelDefinition
from treecast.core.forecasting.settings import WalkSettings
from treecast.errors import InvalidInput, NotFound
from treecast.store.database import Row
from treecast.store.models import find_model
from treecast.store.series import find_series


def no_such_model(model_id: str) -> NotFound:
    return NotFound(f"There is no model '{model_id}'. GET /models lists them.")


def existing_model(connection: sa.Connection, model_id: str) -> Row:
    if (row := find_model(connection, model_id)) is None:
        raise no_such_model(model_id)
    return row


def resolve_definition(
    connection: sa.Connection, model: str | ModelDefinition, lock: bool = False
) -> ModelDefinition:
    """A stored model's definition, or an unsaved one checked and with its `horizons`."""
    if isinstance(model, str):
        return ModelDefinition.model_validate(existing_model(connection, model).definition)

    found = find_series(connection, sorted(model.series_ids), lock=lock)
    if unknown := sorted(model.series_ids - found.keys()):
        raise InvalidInput(
            f"There is no series {', '.join(map(repr, unknown))}. Upload it first.",
            [
                {
                    "field": "target" if series == model.target else "signals",
                    "message": f"there is no series '{series}'",
                }
                for series in unknown
            ],
        )
    target = found[model.target]
    if target.kind == "indicator":
        raise InvalidInput.of(
            "target",
            f"'{model.target}' is an indicator, and a target must be a price or a return. "
            f"Set its kind with PUT /series/{model.target}",
        )
    horizons = model.horizons or ([1, 5, 21] if target.frequency == "daily" else [1])
    return model.model_copy(update={"horizons": horizons})


def choose_horizon(model_id: str, horizons: list[int], asked: int | None) -> int:
    """By default the model's first."""
    if asked is not None and asked not in horizons:
        raise InvalidInput.of(
            "horizon", f"model '{model_id}' has the horizons {horizons}, and not {asked}"
        )
    return asked or horizons[0]


def walk_settings(definition: ModelDefinition) -> WalkSettings:
    return WalkSettings(preset=definition.preset, **definition.settings.model_dump())


def own_signals(definition: ModelDefinition) -> set[str]:
    """The signals that are made from the target alone."""
    target = {definition.target}
    own = {signal.name for signal in definition.series_signals if signal.series_ids <= target}
    return own | {signal.name for signal in definition.model_signals if own >= set(signal.inputs)}
