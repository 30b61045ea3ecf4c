"""Backtests: started as jobs, watched, read as flat rows, and cancelled."""

from typing import Annotated, Any

from fastapi import Body, Path, Query, Request, Response

from treecast.api.examples import DEMO_MODEL, example
from treecast.api.jobs import await_job, start_job
from treecast.api.responses import ALSO_CSV, csv_response, json_response
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.backtests import (
    Backtest,
    BacktestList,
    BacktestRequest,
    BacktestRows,
    RowsQuery,
)
from treecast.contract.base import Id, PageQuery
from treecast.contract.jobs import JobQuery
from treecast.services import jobs
from treecast.services.backtests.requests import pin

router = new_router("Backtests")

BacktestId = Annotated[Id, Path(alias="id", description="As `POST /backtests` gave it")]
_EXAMPLE = example({"model": DEMO_MODEL, "from": "2005-01-01"})


@router.post("/backtests", status_code=202, summary="Start a backtest")
async def start_backtest(
    request: Request,
    response: Response,
    body: Annotated[BacktestRequest, Body(openapi_examples=_EXAMPLE)],
) -> Backtest:
    """Score every forecast that a model would have made, beside baselines and controls."""
    pinned = await runtime_of(request).call(pin, body)
    job = await start_job(request, response, "backtest", pinned.model_dump(mode="json"))
    return _reply(job)


@router.get("/backtests", summary="List backtests, newest first")
async def list_backtests(request: Request, query: Annotated[PageQuery, Query()]) -> BacktestList:
    page, following = await runtime_of(request).call(jobs.list_jobs, "backtest", query)
    return BacktestList(backtests=[_reply(job) for job in page], next=following)


@router.get("/backtests/{id}", summary="Get a backtest's progress, and its figures once it is done")
async def get_backtest(
    request: Request, job_id: BacktestId, query: Annotated[JobQuery, Query()]
) -> Backtest:
    return _reply(await await_job(request, "backtest", job_id, query.wait))


@router.delete("/backtests/{id}", status_code=204, summary="Cancel or remove a backtest")
async def delete_backtest(request: Request, job_id: BacktestId) -> None:
    """One that has not ended is cancelled, and stays listed. One that has ended is removed."""
    await runtime_of(request).call(jobs.delete_job, "backtest", job_id)


@router.get(
    "/backtests/{id}/forecasts",
    summary="Get a backtest's forecasts as flat rows",
    response_model=BacktestRows,
    responses=ALSO_CSV,
)
async def get_backtest_rows(
    request: Request, job_id: BacktestId, query: Annotated[RowsQuery, Query()]
) -> Response:
    """By horizon, then by origin. The last origins have no `realized` yet, and are not scored."""
    # Writing a million numbers would hold this process's interpreter lock for too long.
    body = await runtime_of(request).replay(
        request, "treecast.services.backtests.rows:read_rows", job_id, query
    )
    return csv_response(body) if query.format == "csv" else json_response(body)


def _reply(job: dict[str, Any]) -> Backtest:
    return Backtest.model_validate({**job, **job["request"]})
