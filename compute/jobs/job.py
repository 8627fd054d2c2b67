"""One task on its way through the cluster, whichever workers or scheduler come and go."""

import threading
import time
import uuid
from concurrent import futures
from dataclasses import dataclass, field
from typing import Any

from distributed import KilledWorker
from distributed.client import ClosedClientError

from mapcheck.compute.jobs.connection import Connection, Link
from mapcheck.compute.jobs.scatter import MissingOnWorker
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import LargeArgument, Task
from mapcheck.compute.jobs.worker_progress import AbandonedError, run_on_worker
from mapcheck.compute.progress import no_progress

_PAUSE_SECONDS, _MOST_LOSSES = 0.5, 2
_NO_SCHEDULER = Status("waiting", "The dask scheduler is not answering. Waiting for it")


@dataclass(eq=False)
class Job:
    task: Task[Any]
    dataset: str = ""
    # Its own key on the cluster, so that it cannot meet a cancelled twin that is still stopping.
    run_key: str = ""
    needs: list["Job"] = field(default_factory=list)
    report: Status | None = None
    result: Any = None
    problem: str | None = None
    ended: bool = False
    cancelled: bool = False
    frame: bytes = b""
    frames: int = 0
    woken: threading.Event = field(default_factory=threading.Event)

    def cancel(self) -> None:
        self.cancelled = True
        self.woken.set()


def run_here(job: Job) -> Any:
    values = (one.value if isinstance(one, LargeArgument) else one for one in _arguments_of(job))
    return job.task.function(*values, no_progress)


def _arguments_of(job: Job) -> list[Any]:
    results = {need.task.key: LargeArgument(need.task.key, need.result) for need in job.needs}
    return [results[one.key] if isinstance(one, Task) else one for one in job.task.arguments]


def dispatch(job: Job, connection: Connection) -> Any:
    """Its result, once those that it needs have theirs."""
    lacking, losses = None, 0
    while not job.cancelled:
        if (link := connection.link) is None or not link.cluster.is_up:
            job.report = _NO_SCHEDULER
            time.sleep(_PAUSE_SECONDS)
            continue
        try:
            if not isinstance(result := _submit(link, job, lacking), MissingOnWorker):
                return result
            lacking = result.address
        except KilledWorker:
            # One that was only waiting on that worker did not kill it.
            lacking, losses = None, losses + 1
            if job.report or losses > _MOST_LOSSES:
                raise
        except (futures.CancelledError, OSError, ClosedClientError):
            # A worker has died with one of the arguments, or the scheduler has.
            time.sleep(_PAUSE_SECONDS)
            lacking, losses = None, losses + link.cluster.is_up
            if losses > _MOST_LOSSES:
                raise
    raise AbandonedError


def _submit(link: Link, job: Job, lacking: str | None) -> Any:
    task, cluster = job.task, link.cluster
    job.report, job.run_key = None, f"mapcheck-{uuid.uuid4().hex}"
    arguments = [
        link.scatter.ship(v.key, v.value, task.lane, lacking) if isinstance(v, LargeArgument) else v
        for v in _arguments_of(job)
    ]
    place = {"workers": [lacking], "allow_other_workers": True} if lacking else {}
    job.woken.clear()
    future = cluster.client.submit(
        run_on_worker,
        task.function,
        *arguments,
        key=job.run_key,
        priority=task.priority,
        **cluster.placement(task.lane),
        **place,
    )
    future.add_done_callback(lambda _: job.woken.set())
    while not (future.done() or job.cancelled):
        if not cluster.is_up:
            raise futures.CancelledError
        job.woken.wait(_PAUSE_SECONDS)
        job.woken.clear()
    if not future.done():
        future.cancel()
        raise AbandonedError
    return future.result()
