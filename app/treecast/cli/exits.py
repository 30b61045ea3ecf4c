"""What a script learns from the exit code."""

from enum import IntEnum

from treecast import errors


class Exit(IntEnum):
    REFUSED = 1
    USAGE = 2
    STALE = 3
    KEY = 4
    NOT_FOUND = 5
    TRY_LATER = 6


def exit_code(error: errors.TreecastError) -> Exit:
    match error:
        case errors.Unauthorized() | errors.Forbidden():
            return Exit.KEY
        case errors.NotFound():
            return Exit.NOT_FOUND
        case errors.Unavailable() | errors.TooManyRequests():
            return Exit.TRY_LATER
    return Exit.REFUSED
