"""Every refusal that treecast makes. The server raises these, and so does the client."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar


class TreecastError(Exception):
    """`detail` says what is wrong, and what to do about it.

    Each of `errors` has a `message`, and the `field`, or the `row` and `column`, that it is about.
    """

    status: ClassVar[int] = 500

    def __init__(
        self,
        detail: str,
        errors: Sequence[Mapping[str, Any]] = (),
        retry_after: int | None = None,
    ) -> None:
        super().__init__(detail)
        self.detail = detail
        self.errors = list(errors)
        self.retry_after = retry_after


class Unauthorized(TreecastError):
    """No key, or one that is not in force."""

    status = 401


class Forbidden(TreecastError):
    """A key with too small a scope, or a request from where none is taken."""

    status = 403


class NotFound(TreecastError):
    """No such series, model, forecast, job or key."""

    status = 404


class Conflict(TreecastError):
    """A sound request that the stored data does not allow."""

    status = 409


class TooLarge(TreecastError):
    """Input past a stated limit of size."""

    status = 413


class InvalidInput(TreecastError):
    """Input that is malformed, out of range, impossible or ambiguous."""

    status = 422

    @classmethod
    def of(cls, field: str, message: str) -> "InvalidInput":
        return cls(f"{field}: {message}", [{"field": field, "message": message}])


class TooManyRequests(TreecastError):
    """Past a stated limit on work under way."""

    status = 429


class Unavailable(TreecastError):
    """No answer now; the same request may succeed later."""

    status = 503
