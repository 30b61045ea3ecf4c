"""The body of every error (RFC 9457)."""

from pydantic import ConfigDict, Field

from treecast.contract.base import Reply

PROBLEM_MEDIA_TYPE = "application/problem+json"


class Problem(Reply):
    model_config = ConfigDict(extra="allow")

    type: str = "about:blank"
    title: str
    status: int
    detail: str = Field(description="The cause and the way out")
    errors: list[dict[str, object]] = Field(
        default_factory=list,
        description="Each has a `message`, and the `field`, or the `row` and `column`, at fault",
    )
