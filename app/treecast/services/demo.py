"""Sample data and a model on it, from the data sets that ship inside the `arch` package."""

from importlib import import_module

from treecast.contract.forecasts import DEFAULT_COVERAGE, DEFAULT_QUANTILES, Forecast
from treecast.contract.models import ModelDefinition
from treecast.contract.observations import UploadQuery
from treecast.services.forecasts.refresh import refresh_model
from treecast.services.forecasts.states import load_states
from treecast.services.ingest.uploads import ingest
from treecast.services.models import put_model
from treecast.store.database import Database, database_now
from treecast.terms import Kind

MODEL = "sp500"

# By series: its data set, its column there, and its kind.
SERIES: dict[str, tuple[str, str, Kind]] = {
    "sp500": ("sp500", "Adj Close", "price"),
    "nasdaq": ("nasdaq", "Adj Close", "price"),
    "oil": ("wti", "DCOILWTICO", "price"),
    "vix": ("vix", "vix", "indicator"),
    "core_cpi": ("core_cpi", "CPILFESL", "indicator"),
    "aaa": ("default", "AAA", "indicator"),
    "baa": ("default", "BAA", "indicator"),
}

_YEAR_ON_YEAR = {"op": "growth", "periods": 12}
_QUARTER_CHANGE = {"op": "change", "periods": 3}
_LESS_AAA = {"op": "minus", "series": "aaa"}

# By signal: its series, and the steps taken on it.
SIGNALS: dict[str, tuple[str, list[object]]] = {
    "momentum": ("sp500", [{"op": "growth", "periods": 250}]),
    "last_month": ("sp500", [{"op": "growth", "periods": 21}]),
    "tech_lead": ("nasdaq", [{"op": "over", "series": "sp500"}, {"op": "growth", "periods": 63}]),
    "oil_trend": ("oil", [{"op": "growth", "periods": 63}]),
    "oil_correlation": ("sp500", [{"op": "correlation", "series": "oil", "periods": 250}]),
    "inflation": ("core_cpi", [_YEAR_ON_YEAR]),
    "inflation_change": ("core_cpi", [_YEAR_ON_YEAR, _QUARTER_CHANGE]),
    "credit_spread": ("baa", [_LESS_AAA]),
    "spread_change": ("baa", [_LESS_AAA, _QUARTER_CHANGE]),
    "yield_change": ("aaa", [_QUARTER_CHANGE]),
}


def load_demo(database: Database) -> None:
    for series, (data_set, column, kind) in SERIES.items():
        table = import_module(f"arch.data.{data_set}").load()[column].to_csv(index_label="date")
        ingest(database, table.encode(), "text/csv", UploadQuery(series=series, kind=kind))
    signals = [
        {"name": name, "series": series, "steps": steps}
        for name, (series, steps) in SIGNALS.items()
    ]
    definition = ModelDefinition.model_validate({"target": "sp500", "signals": ["vix", *signals]})
    put_model(database, MODEL, definition)


def fit_demo(database: Database) -> Forecast:
    refresh_model(database, MODEL)
    state = load_states(database, [MODEL], {})[MODEL]
    with database.read() as connection:
        stale = state.staleness(database_now(connection))
    return state.latest().reply(state.horizon(None), DEFAULT_COVERAGE, DEFAULT_QUANTILES, stale)
