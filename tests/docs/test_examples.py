"""Each page's `sh` and `python` blocks, in order, in an empty folder, on the demo's data."""

import os
import select
import signal
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import pytest

from tests.docs.pages import PAGES, fences, for_each
from tests.support.server import environment

SECONDS_PER_BLOCK = 120

# Each runs the files that are named on its standard input, and answers each with a line.
SHELL = """
set -euo pipefail
# Reading to the end, so that what writes to it is not failed for a broken pipe.
head() { command head "$@"; cat >/dev/null; }
while read -r next_block; do source "$next_block" </dev/null >&2; echo; done
"""
PYTHON = """
import os, pathlib, sys
answers = os.dup(1)
os.dup2(2, 1)
namespace = {"__name__": "__main__"}
for line in sys.stdin:
    exec(compile(pathlib.Path(line.strip()).read_bytes(), line.strip(), "exec"), namespace)
    os.write(answers, b"\\n")
"""
INTERPRETERS = {"sh": ["bash", "-c", SHELL], "python": [sys.executable, "-u", "-c", PYTHON]}
LOOK_ALIKES = {"bash", "shell", "zsh", "py", "python3", "pycon"}


def examples(page):
    return [fence for fence in fences(page) if fence.info.strip() in INTERPRETERS]


@contextmanager
def interpreter(language, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(INTERPRETERS[language], process_group=0, **pipes, **options) as process:
        try:
            yield process
        finally:
            # With whatever an example left in the background.
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def first_failure(page, folder, **settings):
    """Where the page failed and what it had printed, or None."""
    (work := folder / "work").mkdir()
    variables = environment(data_dir=folder / "data", **settings)
    variables["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{variables['PATH']}"
    with ExitStack() as stack:
        log = stack.enter_context((folder / "log").open("ab"))
        running = {}
        for fence in examples(page):
            language, line = fence.info.strip(), fence.map[0] + 1
            if language not in running:
                started = interpreter(language, cwd=work, env=variables, stderr=log)
                running[language] = stack.enter_context(started)
            # Padded, so that an error's line number is the page's.
            (block := folder / f"{page.name}.{line}").write_text("\n" * line + fence.content)
            log.truncate(0)
            process = running[language]
            process.stdin.write(b"%s\n" % bytes(block))
            ended = select.select([process.stdout], [], [], SECONDS_PER_BLOCK)[0]
            if not (ended and process.stdout.readline()):
                printed = (folder / "log").read_text(errors="replace")[-3000:]
                return f"{page.name}:{line} {'failed' if ended else 'hung'}:\n{printed}"
    return None


@for_each([page for page in PAGES if examples(page)])
def test_the_examples_run(page, demo_server, tmp_path):
    if failure := first_failure(page, tmp_path, url=demo_server.url, api_key=demo_server.key):
        pytest.fail(failure, pytrace=False)


@for_each(PAGES)
def test_no_example_escapes_under_another_name(page):
    assert not {fence.info.strip() for fence in fences(page)} & LOOK_ALIKES


@pytest.mark.parametrize(
    ("language", "broken"),
    [("sh", "false\ntrue"), ("sh", "false | head -1"), ("sh", "exit 0"), ("python", "1 / 0")],
)
def test_state_carries_over_and_a_broken_block_is_named(language, broken, tmp_path):
    blocks = [
        ("sh", "word=kept"),
        ("python", "number = 1"),
        ("sh", 'echo "$word" > file'),
        ("python", "assert (number, open('file').read()) == (1, 'kept\\n')"),
        (language, broken),
    ]
    (page := tmp_path / "page.md").write_text("".join(f"```{a}\n{b}\n```\n" for a, b in blocks))
    assert first_failure(page, tmp_path).startswith("page.md:13 failed")
