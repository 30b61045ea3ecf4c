import inspect
import json
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import numpy as np
import pytest

from tests.client.relay import answer
from treecast import errors
from treecast.client import AsyncClient, Client, JobFailed
from treecast.client.routes import alphas, data, forecasts, jobs
from treecast.contract.alphas import EstimateRequest, ScoresRequest
from treecast.contract.backtests import BacktestRequest
from treecast.contract.forecasts import ForecastQuery
from treecast.contract.models import ModelDefinition
from treecast.contract.observations import UploadQuery
from treecast.contract.searches import SearchRequest


def tour_data(client, prices):
    target, signal = prices.columns
    assert client.upload(prices, kind="price").inserted == prices.size
    assert client.put_series(signal, publication_lag_days=1).publication_lag_days == 1
    assert client.put_series(signal, publication_lag_days=None).publication_lag_days == 0
    assert client.get_series(target) in client.list_series()
    client.retract(signal, prices.index[5])
    assert len(client.observations(signal)) == len(prices) - 1
    assert client.list_observations(signal, vintages="audit")[6].retracted


def tour_forecasts(client, model, target, signal):
    client.put_model(model, {"target": target, "horizons": [1]})
    first = client.put_model(model, ModelDefinition(target=target, signals=[signal]))
    assert client.put_model(model, client.get_model(model)).version == first.version == 2
    forecast = client.forecast(model, horizon=5, quantiles=np.array([0.1, 0.9]), wait=100)
    assert (forecast.horizon, list(forecast.quantiles)) == (5, ["0.1", "0.9"])
    assert client.fan(model, horizon=5).steps[-1].interval == forecast.interval
    assert client.tree(model).root == signal
    assert client.scenario(model, {signal: np.float32(0.5)}).levels[0].value == 0.5
    assert client.get_forecast(forecast.id).estimate == forecast.estimate
    assert client.changes(forecast.id).id == forecast.id
    assert client.list_forecasts(model, horizon=5, latest=True)[0].id == forecast.id
    assert forecast.id in set(client.record(model).id)
    assert list(client.signals(model, start=date(2021, 1, 1))) == [signal]
    assert len(client.diagnostics(model, bins=4).calibration) == 4
    stream = client.stream(model)
    assert next(stream).model_version == 2
    assert client.restore_version(model, 1).signals == []
    assert next(stream).model_version == 3
    stream.close()
    assert [each.version for each in client.list_versions(model)] == [1, 2, 3]
    assert model in [each.id for each in client.list_models()]


def tour_research(client, target, signal):
    backtest = client.backtest({"target": target}, horizons=[1], start="2021-01-01", baselines=[])
    assert client.get_backtest(backtest.id) == backtest == client.list_backtests()[0]
    rows = client.backtest_forecasts(backtest.id)
    assert rows.realized.count() == backtest.results[0].forecasts == len(rows) - 1
    client.delete_backtest(backtest.id)
    search = client.search(target, [signal], generations=1, population=4)
    assert search.candidates
    assert client.get_search(search.id) == search == client.list_searches()[0]
    client.delete_search(search.id)

    assert client.scores("rank", np.array([1, 2]), best="lowest") == [1, -1]
    views = [{"name": "tip", "ic": 0.1, "scores": {"x": 2}}]
    made = client.alphas([{"id": "x", "volatility": 0.2}], views, correlation=np.eye(1))
    assert made.assets[0].alpha == pytest.approx(0.04)
    general = client.general_alphas(
        forecasts=[3], expected_forecasts=[1], forecast_covariance=[[4]], cross_covariance=[[1]]
    )
    assert general.alphas == pytest.approx([0.5])
    assert len(client.estimate_alphas(target, [signal], lags=1).sources) == 2


def tour_operations(client):
    assert client.is_live()
    assert client.is_ready()
    assert "# TYPE" in client.metrics()
    key = client.create_key("tour", "write")
    assert (key.id, "write") in [(each.id, each.scope) for each in client.list_keys()]
    client.revoke_key(key.id)


def test_a_tour_of_the_client_reaches_every_route(relayed, relay, prices, unique, demo_server):
    tour_data(relayed, prices)
    tour_forecasts(relayed, unique("model"), *prices.columns)
    tour_research(relayed, *prices.columns)
    tour_operations(relayed)
    relayed.delete_model(unique("model"))
    relayed.delete_series(unique("a"))

    reached = {request.partition("?")[0] for request in relay.requests}
    for path, methods in demo_server.api.get("/openapi.json").json()["paths"].items():
        for method in methods:
            route = re.compile(f"{method.upper()} {re.sub(r'{.*?}', '[^/]+', path)}")
            assert any(map(route.fullmatch, reached)), route


def test_both_clients_have_the_same_methods():
    def public(kind):
        return {
            name: inspect.signature(getattr(kind, name)).parameters
            for name in dir(kind)
            if name[0] != "_"
        }

    assert public(Client) == public(AsyncClient)


@pytest.mark.parametrize(
    ("options", "request_model", "positional"),
    [
        (data.UploadOptions, UploadQuery, ""),
        (forecasts.ForecastOptions, ForecastQuery, "model wait"),
        (jobs.BacktestOptions, BacktestRequest, "model"),
        (jobs.SearchOptions, SearchRequest, "target series"),
        (alphas.ScoringOptions, ScoresRequest, "kind values"),
        (alphas.EstimateOptions, EstimateRequest, "target signals"),
    ],
)
def test_the_typed_options_are_those_of_the_api(options, request_model, positional):
    assert {*options.__annotations__, *positional.split()} == set(request_model.model_fields)


def test_a_forecast_needs_neither_the_server_nor_the_numerics(demo_server):
    program = (
        "import sys; from treecast.client import Client\n"
        "Client(*sys.argv[1:], trust_env=False).forecast('sp500'); print(*sys.modules)"
    )
    command = [sys.executable, "-c", program, demo_server.url, demo_server.key]
    loaded = set(subprocess.check_output(command, text=True).split())
    assert "treecast.contract.forecasts" in loaded
    heavy = {"numpy", "pandas", "pyarrow", "fastapi", "sqlalchemy", "treecast.core", "treecast.api"}
    assert not loaded & heavy


def test_the_address_and_key_come_from_the_environment(demo_server, monkeypatch):
    monkeypatch.setenv("TREECAST_URL", f"{demo_server.url}/")
    monkeypatch.setenv("TREECAST_API_KEY", f"{demo_server.key}\n")
    assert Client(trust_env=False).get_model("sp500").target == "sp500"
    with pytest.raises(errors.Unauthorized):
        Client(key="", trust_env=False).get_model("sp500")


def test_a_bad_address_or_key_is_refused_without_being_quoted(demo_server):
    for url, key in [("secret:8000", "k"), ("http://a:secret", "k"), (demo_server.url, "sec\nret")]:
        with pytest.raises(errors.InvalidInput) as refusal:
            Client(url, key)
        assert "sec" not in refusal.value.detail


def test_refusals_are_the_errors_that_the_server_raised(client, demo_server):
    with pytest.raises(errors.NotFound, match="no model 'nowhere'"):
        client.forecast("nowhere")
    with pytest.raises(errors.Conflict, match="read by the model"):
        client.delete_series("vix")
    with pytest.raises(errors.InvalidInput) as refusal:
        client.forecast("sp500", asof="2010-01-01")
    assert refusal.value.errors[0]["field"] == "asof"
    with pytest.raises(errors.InvalidInput, match="wait"):
        client.forecast("sp500", wait=-1)
    with pytest.raises(errors.Forbidden):
        Client(demo_server.url, client.create_key("reader").key, trust_env=False).list_keys()


def test_a_name_is_never_read_as_part_of_the_url(client, unique):
    name = unique("EUR/USD, spot?x=1#é")
    client.put_series(name, frequency="daily")
    assert client.get_series(name).id == unique("eur_usd_spot_x_1_é")
    assert client.list_observations(name) == []
    with pytest.raises(errors.InvalidInput):
        client.delete_model("..")


def test_fields_that_a_later_server_adds_are_read(client, relayed, relay):
    def with_news(value):
        if isinstance(value, dict):
            return {name: with_news(each) for name, each in value.items()} | {"later": 1}
        return [with_news(each) for each in value] if isinstance(value, list) else value

    model = client.request("GET", "/models/sp500").json()
    job = client.request("POST", "/backtests", body={"model": "sp500", "horizons": [1]}).json()
    client.delete_backtest(job["id"])
    job |= {"results": None}
    relay.faults += [answer(200, json.dumps(with_news(each)).encode()) for each in (model, job)]
    assert relayed.get_model("sp500").settings.later == 1
    assert relayed.get_backtest(job["id"]).request.horizons == [1]


def test_every_page_is_followed(client, monkeypatch):
    whole = client.list_observations("core_cpi")
    monkeypatch.setattr(data, "fields", lambda **_: {"series": "core_cpi", "limit": 100})
    assert len(whole) > 700
    assert client.list_observations("core_cpi") == whole


def test_a_job_outlives_a_timeout_and_its_cancelling_is_an_error(client):
    job, shares = client.start_backtest("sp500", shuffles=200), []
    with pytest.raises(errors.Unavailable, match="still"):
        client.wait_for(job, timeout=0, progress=shares.append)
    assert len(shares) == 1
    client.delete_backtest(job.id)
    with pytest.raises(JobFailed, match="cancelled") as failure:
        client.wait_for(job)
    assert pickle.loads(pickle.dumps(failure.value)).job.id == job.id


def test_threads_share_a_client(client):
    horizons = [1, 5, 21] * 5
    with ThreadPoolExecutor(4) as threads:
        found = threads.map(lambda each: client.forecast("sp500", horizon=each).horizon, horizons)
    assert list(found) == horizons
