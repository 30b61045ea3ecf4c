import asyncio
import os

import pytest

from treecast.errors import Unavailable
from treecast.worker.processes import ProcessPool


def test_a_process_outlives_an_error_but_not_a_death_or_too_much_memory():
    async def check():
        pool = ProcessPool(1, retired_past=2**40)
        first = await pool.run(os.getpid)
        with pytest.raises(ValueError, match="invalid literal"):
            await pool.run(int, "x")
        assert await pool.run(os.getpid) == first
        with pytest.raises(Unavailable, match="died"):
            await pool.run(os._exit, 1)
        assert await pool.run(os.getpid) != first
        pool.close()

        frugal = ProcessPool(1, retired_past=2**20)
        assert await frugal.run(os.getpid) != await frugal.run(os.getpid)

    asyncio.run(check())
