"""Simulated worlds as stored series, and backtests of them, through the API."""

import io

import pandas as pd


def upload(api, dates, columns, **options):
    """`columns` maps each series' id to its values."""
    table = pd.DataFrame({"date": dates, **columns})
    content = table.to_parquet(index=False)
    answer = api.post("/observations", content=content, params=options)
    assert answer.status_code == 200, answer.text


def upload_signals(api, panel, prefix):
    """Their definitions, under the names that they have in the panel."""
    ids = [f"{prefix}_{name}" for name in panel.names]
    if ids:
        upload(api, panel.dates, dict(zip(ids, panel.values.T, strict=True)))
    return [{"name": name, "series": id} for name, id in zip(panel.names, ids, strict=True)]


def upload_panel(api, panel, prefix):
    """The definition of a model that reads it."""
    upload(api, panel.dates, {prefix: panel.returns}, kind="return")
    return {"target": prefix, "signals": upload_signals(api, panel, prefix)}


def start_backtest(api, model, **options):
    answer = api.post("/backtests", json={"model": model, **options})
    assert answer.status_code == 202, answer.text
    return answer.json()["id"]


def await_backtest(api, backtest_id, status="done"):
    while True:
        backtest = api.get(f"/backtests/{backtest_id}", params={"wait": 60}).json()
        if backtest["status"] not in ("queued", "running"):
            assert backtest["status"] == status, backtest["error"]
            return backtest


def run_backtest(api, model, **options):
    return await_backtest(api, start_backtest(api, model, **options))


def backtest_rows(api, backtest, **query):
    answer = api.get(f"/backtests/{backtest['id']}/forecasts", params={"format": "csv", **query})
    return pd.read_csv(io.BytesIO(answer.raise_for_status().content))
