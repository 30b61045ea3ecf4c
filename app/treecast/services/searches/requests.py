"""Refuse a search that cannot run, before it is queued."""

from treecast.contract.models import ModelDefinition
from treecast.contract.searches import SearchRequest
from treecast.core.instants import to_instant
from treecast.core.search.holdout import first_held_out_row
from treecast.core.signals.target import target_returns
from treecast.errors import InvalidInput
from treecast.services.definitions import resolve_definition
from treecast.store.database import Database, database_now
from treecast.store.observations import read_histories
from treecast.store.series import find_series


def check_search(database: Database, request: SearchRequest) -> SearchRequest:
    """The request with its `as_of` fixed, so that it can be repeated after more data has come."""
    with database.read() as connection:
        resolve_definition(connection, ModelDefinition(target=request.target))
        if unknown := set(request.series) - find_series(connection, request.series).keys():
            names = ", ".join(map(repr, sorted(unknown)))
            raise InvalidInput.of("series", f"there is no series {names}. Upload it first")
        target = read_histories(connection, [request.target])[request.target]
        now = database_now(connection)
    as_of = min(request.as_of or now, now)
    _, returns = target_returns(target, to_instant(as_of))
    first_held_out_row(returns, target.frequency, request.horizon)
    return request.model_copy(update={"as_of": as_of})
