"""Check a backtest's request, and fix what it will run. It imports no numerics."""

from treecast.contract.backtests import BacktestRequest, Pinned
from treecast.errors import InvalidInput
from treecast.services.definitions import resolve_definition
from treecast.store.database import Database, database_now
from treecast.store.models import find_model
from treecast.store.series import find_series


def pin(database: Database, request: BacktestRequest) -> Pinned:
    """Neither a later definition nor a later value then reaches the job, or a retry of it."""
    model_id = request.model if isinstance(request.model, str) else None
    with database.read() as connection:
        definition = resolve_definition(connection, request.model)
        stored = find_model(connection, model_id) if model_id else None
        frequency = find_series(connection, [definition.target])[definition.target].frequency
        now = database_now(connection)
    if request.paper_protocol and frequency != "daily":
        raise InvalidInput.of(
            "paper_protocol",
            f"it sums the days of each month, and '{definition.target}' is {frequency}",
        )
    settled = {
        "model": definition,
        "as_of": min(request.as_of or now, now),
        "horizons": request.horizons or definition.horizons,
    }
    return Pinned(
        model=model_id,
        model_version=stored.version if stored else None,
        request=request.model_copy(update=settled),
    )
