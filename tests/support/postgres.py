"""A private Postgres in a temporary folder, on a free loopback port."""

import os
import resource
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import psycopg

# Postgres refuses to run as root.
USER = "nobody" if os.geteuid() == 0 else None


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_binaries():
    """The folder of Postgres's server programs, or None. Debian keeps it off the PATH."""
    packaged = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = packaged[-1] if packaged else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


class Postgres:
    def __init__(self, durable=False):
        """`durable` keeps the usual fsync and WAL segments, as a benchmark must."""
        self.binaries = find_binaries()
        self.folder = Path(tempfile.mkdtemp(prefix="treecast-postgres-"))
        self.port = free_port()
        self.durable = durable

    def __enter__(self):
        if USER:
            shutil.chown(self.folder, USER)
        self._run(
            "initdb",
            "--no-sync",
            f"--wal-segsize={16 if self.durable else 1}",
            "-Upostgres",
            "-Atrust",
            "-EUTF8",
        )
        self.start()
        return self

    def __exit__(self, *_):
        try:
            if (self.folder / "data/postmaster.pid").exists():
                self.stop()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)

    def start(self, largest_file=resource.RLIM_INFINITY):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={self.durable}"
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (largest_file, largest_file))
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", options, preexec_fn=limit)

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "-w", "-m", mode)

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers."""
        main = psutil.Process(int((self.folder / "data/postmaster.pid").read_text().split()[0]))
        main.suspend()
        family = [main, *main.children()]
        try:
            for process in family:
                process.suspend()
            yield
        finally:
            for process in family:
                process.resume()

    def url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def new_database(self):
        """The URL of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments, **options):
        command = [self.binaries / program, *arguments, "-D", "data"]
        done = subprocess.run(command, cwd=self.folder, user=USER, capture_output=True, **options)
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr.decode()}")
