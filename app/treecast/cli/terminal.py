"""Where output goes: results to standard output, and progress and errors to standard error."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from rich import progress
from rich.console import Console

from treecast.cli.views.layout import plain, printable
from treecast.errors import TreecastError

if TYPE_CHECKING:
    from treecast.client.calls import Progress
    from treecast.contract.base import Reply

R = TypeVar("R", bound="Reply")

MAX_ERRORS_SHOWN = 10
PIPE_WIDTH = 10_000


def new_console(stderr: bool = False) -> Console:
    console = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        # A row stays one line, for grep.
        console.width = PIPE_WIDTH
    return console


def show(reply: R, view: Callable[[Console, R], None], as_json: bool) -> None:
    if as_json:
        write_json(reply.model_dump(mode="json", exclude_unset=True))
    else:
        view(new_console(), reply)


def write_json(content: object) -> None:
    """One line of ASCII, in which no name can hold a control character."""
    print(json.dumps(content, separators=(",", ":")), flush=True)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def report(error: TreecastError | OSError, about: str = "treecast") -> None:
    if isinstance(error, OSError):
        say(f"{about}: {error}")
        return
    say(f"{about}: {error.detail}")
    others = [each for each in error.errors if str(each.get("message")) not in error.detail]
    for each in others[:MAX_ERRORS_SHOWN]:
        place = ", ".join(f"{key} {each[key]}" for key in ("row", "column", "field") if key in each)
        say(f"  {place}: {each.get('message')}")
    if len(others) > MAX_ERRORS_SHOWN:
        say(f"  and {len(others) - MAX_ERRORS_SHOWN} more")


@contextmanager
def progress_bar(label: str) -> Iterator["Progress"]:
    """Only on a terminal, and gone once the work is. It pulses while no share is known."""
    console = new_console(stderr=True)
    with progress.Progress(
        progress.RenderableColumn(plain(label)),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bar:
        task = bar.add_task("", total=None)
        # Short of the end, which would stop the clock while the server is still at work.
        yield lambda share: bar.update(task, total=1, completed=min(share, 0.99))
