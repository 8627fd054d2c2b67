"""Asks for the results of tasks without waiting, and notes down each task that was asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, ParamSpec, TypeVar

from mapcheck.app.runtime import Runtime
from mapcheck.compute.jobs.server_lane import Returned, server_task
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.jobs.task import Task

T = TypeVar("T")
P = ParamSpec("P")


class NotYetError(Exception):
    """A result is still to come, and the answer goes out without it."""


@dataclass(frozen=True, eq=False)
class Milestone:
    """Tasks at whose end there is something new to draw."""

    tasks: list[Task[Any]]
    is_reached: bool
    had_failed: bool
    study: str
    """What the study is doing, if they belong to one. Those can be cancelled."""

    @property
    def has_ended(self) -> bool:
        return self.is_reached or self.had_failed


class TaskRequest:
    def __init__(self, runtime: Runtime, waits: bool = False) -> None:
        """`waits` is for a click: it waits for the server's lane, though never for a worker."""
        self.runtime, self._waits = runtime, waits
        self.milestones: list[Milestone] = []
        self.problem = ""

    def peek(self, task: Task[T]) -> T | None:
        found = self.runtime.jobs.result(task)
        self._note([task], found is not None)
        return found

    def result(self, task: Task[T]) -> T:
        if (found := self.peek(task)) is None:
            raise NotYetError
        return found

    def computed(self, function: Callable[P, T], *given: P.args, **named: P.kwargs) -> T:
        """A call that is too slow for a web thread, run once in the server's lane.

        Arguments that are not plain values count by identity, so they must outlive this request.
        """
        return self._on_server(
            server_task(partial(function, *given, **named), (function, given, named))
        )

    def conclusion(
        self, doing: str, plan: Callable[P, Study[T]], *given: P.args, **named: P.kwargs
    ) -> T:
        study, jobs = self.computed(plan, *given, **named), self.runtime.jobs
        results = {task.key: jobs.result(task) for task in study.tasks}
        for tasks in [[task] for task in study.tasks] if study.is_gradual else [study.tasks]:
            self._note(tasks, all(results[task.key] is not None for task in tasks), doing)
        if not study.is_gradual and not self.milestones[-1].is_reached:
            raise NotYetError

        def result(task: Task[Any], /) -> Any:
            return results[task.key] if task.key in results else jobs.result(task)

        ready = [key for key, found in results.items() if found is not None]
        return self._on_server(server_task(partial(study.conclude, result), (study, ready), doing))

    def _on_server(self, task: Task[Returned[T]]) -> T:
        return self.runtime.jobs.finished(task) if self._waits else self.result(task).value

    def _note(self, tasks: list[Task[Any]], is_reached: bool, study: str = "") -> None:
        statuses = map(self.runtime.jobs.status, tasks)
        failed = next((status.message for status in statuses if status.state == "failed"), "")
        self.problem = self.problem or failed
        self.milestones.append(Milestone(tasks, is_reached, bool(failed), study))
