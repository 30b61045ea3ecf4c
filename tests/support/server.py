"""Real `treecast` processes, for tests and benchmarks."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from tests.support.postgres import free_port

TREECAST = str(Path(sys.executable).with_name("treecast"))
KEY = "an-admin-key-for-tests"


def environment(**settings):
    """This process's environment, with only the given treecast settings."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TREECAST_")}
    return kept | {f"TREECAST_{name.upper()}": str(value) for name, value in settings.items()}


def eventually(check, seconds=60):
    """The first true result of `check`. Only a check that began too late can fail it."""
    deadline = time.monotonic() + seconds
    while True:
        in_time = time.monotonic() < deadline
        if result := check():
            return result
        assert in_time, f"not within {seconds} s"
        time.sleep(0.05)


class Process:
    """`treecast ARGUMENTS`. Settings are named as in the environment, less `TREECAST_`."""

    def __init__(self, *arguments, **settings):
        self.arguments = arguments
        self.settings = settings
        self._log = tempfile.NamedTemporaryFile("a", prefix="treecast-", suffix=".log")  # noqa: SIM115

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        self._log.close()

    def start(self):
        self.process = subprocess.Popen(
            [TREECAST, *self.arguments],
            env=environment(**self.settings),
            stdout=self._log,
            stderr=subprocess.STDOUT,
        )

    def stop(self):
        """SIGTERM, and the exit code."""
        self.process.terminate()
        try:
            return self.process.wait(40)
        finally:
            self.process.kill()

    @property
    def log(self):
        return Path(self._log.name).read_text()


class Server(Process):
    """`treecast serve`, with `api` as its client under an admin key."""

    def __init__(self, database_url, *options, command="serve", **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.key = KEY
        self.api = self.client(KEY)
        settings = {"database_url": database_url, "api_key": KEY, **settings}
        super().__init__(command, "--port", str(self.port), *options, **settings)

    def client(self, key=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)

    def start(self):
        super().start()
        eventually(self._is_ready, 180)

    def _is_ready(self):
        assert self.process.poll() is None, self.log
        try:
            return self.api.get("/health/ready").is_success
        except httpx.TransportError:
            return False
