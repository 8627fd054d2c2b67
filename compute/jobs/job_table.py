"""The table of running jobs. Identical jobs run once; one that nobody waits for is cancelled."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent import futures
from functools import partial
from typing import Any, TypeVar

from distributed import KilledWorker

from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.cluster import Remote
from mapcheck.compute.jobs.connection import Connection
from mapcheck.compute.jobs.job import Job, dispatch, run_here
from mapcheck.compute.jobs.leases import Leases, keys_in
from mapcheck.compute.jobs.server_lane import Returned, ServerLane, server_task
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.storage.cache import ResultCache

T = TypeVar("T")
log = logging.getLogger(__name__)


class Jobs:
    def __init__(
        self,
        cache: ResultCache,
        remote: Remote | None = None,
        exists: Callable[[str], bool] = bool,
        warm_ups: Sequence[Task[Any]] = (),
    ) -> None:
        """`exists` tells whether a dataset is still there, as another process may delete it.

        `warm_ups` run on local workers as they start, one to a lane.
        """
        self._exists, self._datasets = exists, set[str]()
        self.on_forgetting: list[Callable[[str], None]] = []
        """Whoever else holds on to a dataset's values lets go of them here."""
        self._cache = cache
        self._remote = remote
        self._connection: Connection | None = None
        self._jobs: dict[str, Job] = {}
        self._warm_ups = {} if remote else {task.lane: Job(task) for task in warm_ups}
        self._server_lane = ServerLane()
        self._leases = Leases()
        self._changed = threading.Condition()
        self._closed = threading.Event()

    def start(self) -> futures.Future[None]:
        """Bring the workers up in the background, if that has not begun."""
        return self._connected().started

    @property
    def is_closed(self) -> bool:
        return self._closed.is_set()

    def why_not_ready(self) -> str:
        """Blank if a fit could start now."""
        connection = self._connected()
        if not connection.started.done():
            return "The workers are starting."
        if not (link := connection.link):
            return "The dask scheduler is not answering."
        return link.cluster.why_not_ready()

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        with self._changed:
            for job in self._all():
                job.cancel()
        if self._connection:
            self._connection.close()

    def forget(self, dataset: str) -> None:
        """Stop its jobs, and drop its results here and its values on the workers."""
        with self._changed:
            self._datasets.discard(dataset)
            self._leases.end(dataset)
            self._settle()
        self._cache.forget(dataset)
        self._server_lane.clear()
        for let_go in self.on_forgetting:
            let_go(dataset)
        if self._connection and (link := self._connection.link):
            link.scatter.clear()

    def watch(self, dataset: str) -> None:
        """So that it is forgotten when another process deletes it."""
        with self._changed:
            self._datasets.add(dataset)

    def want(
        self,
        viewer: str,
        turn: int,
        tasks: Sequence[Task[Any]],
        guesses: Sequence[Task[Any]] = (),
        dataset: str = "",
    ) -> None:
        """Say all that one page now waits for. A request from an earlier turn changes nothing.

        Guesses run one by one while nobody waits for anything, and stop when somebody does.
        """
        with self._changed:
            if not self._leases.renew(viewer, turn, tasks, guesses, dataset):
                return
            self._datasets |= {dataset} - {""}
            for task in tasks:
                self._job_for(task, dataset)
            self._settle()
            # Wakes any earlier request of this page, which has nothing more to wait for.
            self._changed.notify_all()

    def forget_failures(self) -> None:
        """So that they are tried again by whoever next wants them."""
        with self._changed:
            self._jobs = {key: job for key, job in self._jobs.items() if not job.problem}

    def computed(self, function: Callable[..., T], *arguments: Any) -> T:
        """Run a call in the server's lane, and wait for it. For a click that needs its answer."""
        return self.finished(server_task(partial(function, *arguments), (function, arguments)))

    def finished(self, task: Task[Returned[T]]) -> T:
        result: Returned[T] | None = self.result(task)
        return (result or self._server_lane.submit(task, lambda: True).result()).value

    def is_overtaken(self, viewer: str, turn: int) -> bool:
        return self._leases.is_overtaken(viewer, turn)

    def has_ended(self, task: Task[Any]) -> bool:
        """Whether asking for it would need no worker."""
        job = self._jobs.get(task.key)
        if job:
            return job.ended
        return bool(self._kept(task)) if task.lane == "server" else task.key in self._cache

    def is_under_way(self, task: Task[Any]) -> bool:
        return task.key in self._jobs

    def frame(self, task: Task[Any]) -> tuple[int, bytes] | None:
        """A running fit's latest frame and its number."""
        with self._changed:
            job = self._jobs.get(task.key)
            return (job.frames, job.frame) if job and job.frames and not job.ended else None

    def wait(self, has_news: Callable[[], bool], seconds: float) -> None:
        """At the longest. `has_news` is asked again whenever a job ends or has a new frame."""
        with self._changed:
            self._changed.wait_for(has_news, seconds)

    def status(self, task: Task[Any]) -> Status:
        with self._changed:
            job = self._jobs.get(task.key)
            return self._status(job) if job else Status("waiting")

    def result(self, task: Task[T]) -> T | None:
        job = self._jobs.get(task.key)
        if job and isinstance(job.result, task.kind):
            return job.result
        return self._kept(task)

    def _kept(self, task: Task[T]) -> T | None:
        if task.lane == "server":
            found: T | None = self._server_lane.result(task.key)
            return found
        return self._cache.get(task.key, task.kind)

    def _status(self, job: Job) -> Status:
        if job.ended:
            return Status("failed", job.problem) if job.problem else Status("done")
        if job.task.lane == "server":
            return Status("running", job.task.doing)
        if job.report:
            return job.report
        waiting = [self._status(need) for need in job.needs if not need.ended]
        warm_up = self._warm_ups.get(job.task.lane)
        if not waiting and warm_up and not warm_up.ended:
            return warm_up.report or Status("waiting", "Starting the workers")
        idle = Status("waiting", "Waiting for a worker")
        if self._connection and self._connection.has_no_workers:
            idle = Status("waiting", "The dask cluster has no workers. Waiting for one")
        return min(waiting, key=lambda status: status.state == "waiting", default=idle)

    def _all(self) -> list[Job]:
        return [*self._jobs.values(), *self._warm_ups.values()]

    def _job_for(self, task: Task[Any], dataset: str) -> Job:
        if task.key not in self._jobs:
            job = self._jobs[task.key] = Job(task, dataset)
            job.result = self._kept(task)
            if job.result is None:
                job.needs = [self._job_for(need, dataset) for need in task.needs]
                threading.Thread(target=self._run, args=(job,), daemon=True).start()
            else:
                job.ended = True
        return self._jobs[task.key]

    def _settle(self) -> None:
        """Cancel what nobody wants, and fill idle time with a guess."""
        wanted = self._leases.wanted()
        idle = all(job.ended for key, job in self._jobs.items() if key in wanted)
        if (
            idle
            and not self._closed.is_set()
            and (guess := self._leases.next_guess(self.has_ended))
        ):
            wanted |= keys_in([self._job_for(*guess).task])
        for key in self._jobs.keys() - wanted:
            self._jobs.pop(key).cancel()

    def _connected(self) -> Connection:
        with self._changed:
            if self._connection is None:
                self._connection = Connection(self._remote, self._hear)
                for job in self._warm_ups.values():
                    threading.Thread(target=self._run, args=(job,), daemon=True).start()
                threading.Thread(target=self._drop_deserted, daemon=True).start()
            return self._connection

    def _drop_deserted(self) -> None:
        while not self._closed.wait(1):
            with self._changed:
                self._settle()
                known = [*self._datasets]
            for dataset in (name for name in known if not self._exists(name)):
                log.info("dataset gone", extra={"dataset": dataset})
                self.forget(dataset)

    async def _hear(self, event: tuple[float, dict[str, Any]]) -> None:
        message = event[1]
        with self._changed:
            for job in self._all():
                if job.run_key == message["key"] and "frame" in message:
                    job.frame, job.frames = message["frame"], job.frames + 1
                    self._changed.notify_all()
                elif job.run_key == message["key"]:
                    compiled = message.get("compiled", 0)
                    state: Any = "compiling" if compiled else "running"
                    job.report = Status(state, job.task.doing, message["share"], compiled)

    def _run(self, job: Job) -> None:
        try:
            began = time.monotonic()
            job.result = self._compute(job)
            # One that was cancelled at its very end may be of a dataset that is now deleted.
            if job.result is not None and not job.cancelled and job.task.lane != "server":
                self._cache.put(job.task.key, job.result, job.dataset)
                facts = {"doing": job.task.doing, "key": job.task.key[:16], "dataset": job.dataset}
                log.info(
                    "job done", extra={**facts, "ms": round(1000 * (time.monotonic() - began))}
                )
        except InputError as error:
            job.problem = str(error)
        except KilledWorker:
            job.problem = "Its worker stopped, perhaps for lack of memory."
        except MemoryError:
            job.problem = "There is not enough memory for this. Try fewer rows or features."
        except Exception as error:
            if not job.cancelled and not self._closed.is_set():
                log.exception("%s failed in the %s lane", job.task.doing, job.task.lane)
            job.problem = f"An unexpected {type(error).__name__}; the server's log has the details."
        with self._changed:
            job.ended = True
            self._changed.notify_all()
            self._settle()

    def _compute(self, job: Job) -> Any:
        if job.task.lane == "server":
            return self._server_lane.submit(job.task, lambda: not job.cancelled).result()
        connection = self._connected()
        for need in job.needs:
            with self._changed:
                while not need.ended:
                    self._changed.wait()
            if need.problem:
                raise InputError(need.problem)
        if job.task.is_light:
            return run_here(job)
        connection.started.result()
        return dispatch(job, connection)
