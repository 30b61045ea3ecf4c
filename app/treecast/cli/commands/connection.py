"""A command's way to the server."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from treecast.errors import TreecastError

if TYPE_CHECKING:
    from treecast.client import Client


@contextmanager
def connect(as_json: bool = False) -> Iterator["Client"]:
    from treecast.client import Client

    # The collector's last sweep would take a sixth of a short command's time.
    atexit.register(gc.freeze)
    try:
        with Client() as client:
            yield client
    except TreecastError as error:
        if as_json:
            write_problem(error)
        raise


def write_problem(error: TreecastError) -> None:
    from treecast.cli.terminal import write_json
    from treecast.contract.problems import Problem

    write_json(Problem.of(error.status, error.detail, error.errors).model_dump())
