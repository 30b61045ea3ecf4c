"""Genetic searches for signals."""

from typing import Annotated

from fastapi import Query, Request, Response

from treecast.api.jobs import await_job, start_job
from treecast.api.routing import new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Id, PageQuery
from treecast.contract.jobs import JobQuery
from treecast.contract.searches import Search, SearchList, SearchRequest
from treecast.services import jobs
from treecast.services.searches.requests import check_search

router = new_router("Searches")


@router.post("/searches", status_code=202, summary="Start a search for signals")
async def start_search(request: Request, response: Response, body: SearchRequest) -> Search:
    """Signals are bred on the first 70% of the target's rows, and judged on the rest."""
    checked = await runtime_of(request).call(check_search, body)
    job = await start_job(request, response, "search", checked.model_dump(mode="json"))
    return Search.model_validate(job)


@router.get("/searches", summary="List searches, the newest first")
async def list_searches(request: Request, query: Annotated[PageQuery, Query()]) -> SearchList:
    searches, cursor = await runtime_of(request).call(jobs.list_jobs, "search", query)
    return SearchList.model_validate({"searches": searches, "next": cursor})


@router.get("/searches/{id}", summary="Read a search's progress and candidates")
async def get_search(request: Request, id: Id, query: Annotated[JobQuery, Query()]) -> Search:
    return Search.model_validate(await await_job(request, "search", id, query.wait))


@router.delete("/searches/{id}", status_code=204, summary="Cancel a search, or remove an ended one")
async def delete_search(request: Request, id: Id) -> None:
    await runtime_of(request).call(jobs.delete_job, "search", id)
