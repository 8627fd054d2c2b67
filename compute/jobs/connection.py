"""The way to the workers: made in the background, and again if a team's scheduler goes away."""

import logging
import threading
from collections.abc import Awaitable, Callable
from concurrent import futures
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.cluster import Cluster, Remote
from mapcheck.compute.jobs.scatter import Scatter
from mapcheck.compute.jobs.worker_progress import TOPIC

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Link:
    cluster: Cluster
    scatter: Scatter


class Connection:
    def __init__(self, remote: Remote | None, hear: Callable[[Any], Awaitable[None]]) -> None:
        """`hear` gets the workers' reports."""
        self._remote, self._hear = remote, hear
        self._closed = threading.Event()
        self.started = futures.Future[None]()
        self.link: Link | None = None
        self.has_no_workers = False
        threading.Thread(target=self._keep, daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self.started.exception() is None and (link := self.link):
            link.cluster.close()

    def _keep(self) -> None:
        try:
            self.link = self._connect()
        except Exception as error:
            self.started.set_exception(error)
            return
        self.started.set_result(None)
        while self._remote and not self._closed.wait(1):
            if self.link and not self.link.cluster.is_up:
                log.warning("The dask scheduler has gone; waiting for it to come back.")
                lost, self.link = self.link.cluster, None
                # Closing waits for an answer that may never come.
                threading.Thread(target=_abandon, args=(lost,), daemon=True).start()
            with suppress(InputError):
                self.link = self.link or self._connect()
                is_empty = self.link.cluster.has_no_workers()
                if is_empty and not self.has_no_workers:
                    log.warning("The dask cluster has no workers.")
                self.has_no_workers = is_empty

    def _connect(self) -> Link:
        cluster = Cluster(self._remote)
        cluster.client.subscribe_topic(TOPIC, self._hear)
        return Link(cluster, Scatter(cluster))


def _abandon(cluster: Cluster) -> None:
    with suppress(Exception):
        cluster.close()
