import asyncio
import tempfile
from contextlib import ExitStack

from tests.support.server import Server
from treecast.api.requests import spool


async def large_body():
    for _ in range(3):
        yield bytes(spool.SMALL_BODY_BYTES)


def test_a_start_clears_abandoned_uploads_and_spares_those_in_use(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    abandoned = tmp_path / "treecast-upload-killed"
    abandoned.write_bytes(b"date,a")
    with ExitStack() as files:
        in_use = asyncio.run(spool.receive(large_body(), files))
        with Server(f"sqlite:///{tmp_path}/treecast.db", "--no-worker"):
            assert not abandoned.exists()
        assert in_use.stat().st_size == 3 * spool.SMALL_BODY_BYTES
    assert not in_use.exists()
