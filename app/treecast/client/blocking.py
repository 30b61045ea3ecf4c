"""The client whose calls block: the same coroutines, run to their end on the caller's thread."""

from collections.abc import Callable, Coroutine, Generator
from functools import wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from treecast.client.routes.every import EveryRoute
from treecast.client.session import DEFAULT_RETRIES, DEFAULT_TIMEOUT, Session
from treecast.client.wires import BlockingWire, finish
from treecast.contract.forecasts import Forecast

P = ParamSpec("P")
T = TypeVar("T")


def _blocking(
    method: Callable[Concatenate[EveryRoute, P], Coroutine[Any, Any, T]],
) -> Callable[Concatenate["Client", P], T]:
    @wraps(method)
    def call(client: "Client", /, *args: P.args, **options: P.kwargs) -> T:
        return finish(method(client._routes, *args, **options))

    return call


class Client:
    """A client of the server at `url`, or else at TREECAST_URL, with `key` or TREECAST_API_KEY.

    `timeout` is the seconds of silence that end a request, on top of any `wait`. A failure that
    is safe to repeat is tried `retries` more times. Other options, such as `verify` and `proxy`,
    go to httpx. Threads may share one client.
    """

    def __init__(
        self,
        url: str | None = None,
        key: str | None = None,
        *,
        timeout: float = DEFAULT_TIMEOUT,
        retries: int = DEFAULT_RETRIES,
        **httpx_options: Any,
    ) -> None:
        self._routes = EveryRoute(Session(BlockingWire, url, key, timeout, retries, httpx_options))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def stream(
        self, model: str, *, horizon: int | None = None, after: str | None = None
    ) -> Generator[Forecast, None, None]:
        """The current forecast and each new one, or all that follow the one with the id `after`."""
        forecasts = self._routes.stream(model, horizon=horizon, after=after)
        try:
            while True:
                yield finish(anext(forecasts))
        finally:
            finish(forecasts.aclose())

    upload = _blocking(EveryRoute.upload)
    values = _blocking(EveryRoute.values)
    observations = _blocking(EveryRoute.observations)
    list_observations = _blocking(EveryRoute.list_observations)
    retract = _blocking(EveryRoute.retract)
    list_series = _blocking(EveryRoute.list_series)
    get_series = _blocking(EveryRoute.get_series)
    put_series = _blocking(EveryRoute.put_series)
    delete_series = _blocking(EveryRoute.delete_series)

    put_model = _blocking(EveryRoute.put_model)
    get_model = _blocking(EveryRoute.get_model)
    list_models = _blocking(EveryRoute.list_models)
    delete_model = _blocking(EveryRoute.delete_model)
    list_versions = _blocking(EveryRoute.list_versions)
    restore_version = _blocking(EveryRoute.restore_version)
    tree = _blocking(EveryRoute.tree)
    signals = _blocking(EveryRoute.signals)
    diagnostics = _blocking(EveryRoute.diagnostics)

    forecast = _blocking(EveryRoute.forecast)
    fan = _blocking(EveryRoute.fan)
    scenario = _blocking(EveryRoute.scenario)
    get_forecast = _blocking(EveryRoute.get_forecast)
    changes = _blocking(EveryRoute.changes)
    record = _blocking(EveryRoute.record)
    list_forecasts = _blocking(EveryRoute.list_forecasts)

    backtest = _blocking(EveryRoute.backtest)
    start_backtest = _blocking(EveryRoute.start_backtest)
    get_backtest = _blocking(EveryRoute.get_backtest)
    list_backtests = _blocking(EveryRoute.list_backtests)
    backtest_forecasts = _blocking(EveryRoute.backtest_forecasts)
    delete_backtest = _blocking(EveryRoute.delete_backtest)
    search = _blocking(EveryRoute.search)
    start_search = _blocking(EveryRoute.start_search)
    get_search = _blocking(EveryRoute.get_search)
    list_searches = _blocking(EveryRoute.list_searches)
    delete_search = _blocking(EveryRoute.delete_search)
    wait_for = _blocking(EveryRoute.wait_for)

    scores = _blocking(EveryRoute.scores)
    alphas = _blocking(EveryRoute.alphas)
    general_alphas = _blocking(EveryRoute.general_alphas)
    estimate_alphas = _blocking(EveryRoute.estimate_alphas)

    create_key = _blocking(EveryRoute.create_key)
    list_keys = _blocking(EveryRoute.list_keys)
    revoke_key = _blocking(EveryRoute.revoke_key)
    is_live = _blocking(EveryRoute.is_live)
    is_ready = _blocking(EveryRoute.is_ready)
    metrics = _blocking(EveryRoute.metrics)
    request = _blocking(EveryRoute.request)
    close = _blocking(EveryRoute.close)
