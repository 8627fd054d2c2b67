"""Send each large argument once to each worker that needs it."""

import threading
from dataclasses import dataclass
from typing import Any

from cachetools import LRUCache
from distributed import Future, get_worker

from mapcheck.compute.jobs.cluster import Cluster
from mapcheck.compute.storage.cache import bytes_in

_SLOTS = 48
_BYTES_PER_SLOT = 24 << 20
# Less than this rides along with its task.
_SMALL = 1 << 20
_SECONDS_TO_FIND_A_WORKER = 120


@dataclass(frozen=True)
class MissingOnWorker:
    """The result of a task whose worker lacks a value. As an error, dask would log it."""

    address: str


@dataclass(frozen=True)
class WorkerCopies:
    """Stands for a value on a team's cluster, where each worker has a copy under its own key.

    dask would drop the replicas of a shared one between tasks, and send them again and again.
    """

    keys: dict[str, Any]

    def value(self) -> Any:
        worker = get_worker()
        try:
            return worker.data[self.keys[worker.address]]
        except KeyError:
            return MissingOnWorker(worker.address)


class Scatter:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._held = LRUCache[str, tuple[dict[str, Future[Any]], int]](_SLOTS, lambda e: e[1])
        self._lock, self._sending = threading.Lock(), threading.Lock()

    def ship(self, key: str, value: Any, lane: str, lacking: str | None) -> Any:
        """What to give a task in its place. `lacking` is a worker that has asked for it."""
        if self._cluster.is_local:
            # Workers of other lanes fetch it from the first.
            copies = self._copies(key) or self._send(key, value, self._cluster.worker_of(lane))
            return next(iter(copies.values()))
        if bytes_in(value) < _SMALL:
            return value
        copies = self._copies(key)
        if lacking and lacking not in copies:
            copies = self._send(key, value, lacking)
        return WorkerCopies({address: copy.key for address, copy in copies.items()})

    def clear(self) -> None:
        with self._lock:
            self._held.clear()

    def _send(self, key: str, value: Any, address: str) -> dict[str, Future[Any]]:
        with self._sending:
            copies, is_local = self._copies(key), self._cluster.is_local
            if address in copies or (copies and is_local):
                return copies
            # Through the scheduler it is copied twice more, but a team's workers may be walled in.
            [copies[address]] = self._cluster.client.scatter(
                [value],
                workers=[address],
                direct=is_local,
                hash=False,
                timeout=_SECONDS_TO_FIND_A_WORKER if is_local else 5,
            )
            with self._lock:
                self._held[key] = copies, min(1 + bytes_in(value) // _BYTES_PER_SLOT, _SLOTS // 3)
            return copies

    def _copies(self, key: str) -> dict[str, Future[Any]]:
        with self._lock:
            copies, _ = self._held.get(key, ({}, 0))
        return {address: copy for address, copy in copies.items() if copy.status == "finished"}
