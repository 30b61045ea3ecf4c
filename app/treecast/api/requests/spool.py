"""Large bodies, which wait in temporary files for the subprocess that reads them."""

import fcntl
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile, gettempdir

from treecast.errors import Unavailable

SMALL_BODY_BYTES = 16_384
_PREFIX = "treecast-upload-"


async def receive(chunks: AsyncIterator[bytes], files: ExitStack) -> bytes | Path:
    """A small body itself, or the file that holds a large one until `files` is closed."""
    head = b""
    async for chunk in chunks:
        head += chunk
        if len(head) > SMALL_BODY_BYTES:
            break
    else:
        return head
    try:
        with ExitStack() as unfinished:
            spool = unfinished.enter_context(NamedTemporaryFile(prefix=_PREFIX))
            # The lock ends with the process, however that ends.
            fcntl.flock(spool, fcntl.LOCK_EX)
            spool.write(head)
            async for chunk in chunks:
                spool.write(chunk)
            spool.flush()
            files.push(unfinished.pop_all())
    except OSError as error:
        raise Unavailable(f"The server cannot hold the upload ({error.strerror}).") from error
    return Path(spool.name)


@asynccontextmanager
async def clear_at_start(_: object) -> AsyncIterator[None]:
    """Remove the files that a killed server left. An empty one may be about to be locked."""
    for path in Path(gettempdir()).glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if path.stat().st_size:
                with path.open("rb") as spool:
                    fcntl.flock(spool, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    path.unlink()
    yield
