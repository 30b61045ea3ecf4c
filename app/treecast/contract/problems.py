"""The body of every error (RFC 9457)."""

from collections.abc import Mapping, Sequence
from http import HTTPStatus
from typing import Self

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

    @classmethod
    def of(cls, status: int, detail: str, errors: Sequence[Mapping[str, object]]) -> Self:
        title = HTTPStatus(status).phrase
        return cls(title=title, status=status, detail=detail, errors=[dict(e) for e in errors])
