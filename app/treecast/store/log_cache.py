"""The logs that this process read last, so that a refresh fetches only what is new."""

from collections import OrderedDict
from threading import Lock
from typing import NamedTuple

from treecast.core.observations.log import EMPTY, Log

MAX_BYTES = 128 * 2**20
_BYTES_PER_SERIES = 1_000


class Cached(NamedTuple):
    """A log up to the batch of this version and stamp. It may be of another database's past."""

    log: Log = EMPTY
    version: int = 0
    stamp: int = 0

    @property
    def size(self) -> int:
        return self.log.nbytes + _BYTES_PER_SERIES


class LogCache:
    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._free = max_bytes
        self._logs: OrderedDict[str, Cached] = OrderedDict()
        self._lock = Lock()

    def get(self, series_id: str) -> Cached:
        with self._lock:
            if series_id not in self._logs:
                return Cached()
            self._logs.move_to_end(series_id)
            return self._logs[series_id]

    def put(self, series_id: str, cached: Cached) -> None:
        with self._lock:
            if series_id in self._logs:
                self._free += self._logs.pop(series_id).size
            self._logs[series_id] = cached
            self._free -= cached.size
            while self._free < 0:
                self._free += self._logs.popitem(last=False)[1].size
