"""What an orchestrator asks."""

from fastapi import Request

from treecast.api.routing import needs, new_router
from treecast.api.runtime import runtime_of
from treecast.contract.base import Reply
from treecast.errors import TreecastError, Unavailable
from treecast.store.migrations import require_current_schema

router = new_router("Operations")


class Health(Reply):
    status: str = "ok"


@router.get("/health/live", summary="The process answers", openapi_extra=needs(None))
async def live() -> Health:
    return Health()


@router.get(
    "/health/ready",
    summary="The database is reachable and migrated",
    openapi_extra=needs(None),
)
async def ready(request: Request) -> Health:
    try:
        await runtime_of(request).call(require_current_schema)
    except TreecastError:
        # No key is asked for here, so the database's own words, which name its host, stay out.
        detail = "The database does not answer, or its schema is not this release's."
        raise Unavailable(detail, retry_after=2) from None
    return Health()
