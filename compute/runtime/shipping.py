"""Send each large argument once, and straight to a worker of the lane that needs it."""

import threading
from typing import Any

from cachetools import LRUCache
from distributed import Future

from mapcheck.compute.runtime.cache import bytes_in
from mapcheck.compute.runtime.cluster import Cluster
from mapcheck.compute.runtime.tasks import Lane, Shipped

_SLOTS = 48
_BYTES_PER_SLOT = 24 << 20
_SECONDS_TO_FIND_A_WORKER = 120


class Shipping:
    def __init__(self) -> None:
        self._held = LRUCache[str, tuple[Future[Any], int]](_SLOTS, lambda entry: entry[1])
        self._lock = threading.RLock()

    def ship(self, cluster: Cluster, shipped: Shipped, lane: Lane) -> Future[Any]:
        """Workers of other lanes fetch it from the first."""
        if (held := self._there(shipped)) is not None:
            return held
        # Outside the lock, as a worker that is still starting must not hold up the other lanes.
        destination = cluster.destination(lane)
        with self._lock:
            if (held := self._there(shipped)) is None:
                [held] = cluster.client.scatter(
                    [shipped.value], hash=False, timeout=_SECONDS_TO_FIND_A_WORKER, **destination
                )
                slots = min(1 + bytes_in(shipped.value) // _BYTES_PER_SLOT, _SLOTS // 3)
                self._held[shipped.key] = held, slots
            return held

    def _there(self, shipped: Shipped) -> Future[Any] | None:
        with self._lock:
            held, _ = self._held.get(shipped.key, (None, 0))
            return held if held is not None and held.status == "finished" else None
