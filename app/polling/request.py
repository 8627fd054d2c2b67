"""What one answer to the browser needs from the workers, noted down as it is drawn."""

import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, ParamSpec, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import View
from mapcheck.components.common.theme import LIGHT, Theme
from mapcheck.compute.data.reference import digest_of
from mapcheck.compute.errors import as_input_error
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.studies.map_tasks import Task

T = TypeVar("T")
P = ParamSpec("P")


class NotYetError(Exception):
    """A result is still to come, and the answer goes out without it."""


@dataclass
class Answer:
    trees: dict[str, Any] = field(default_factory=dict)
    """Plain elements, by the id of their parent."""
    props: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For Dash components, by id."""


@dataclass(frozen=True, eq=False)
class Milestone:
    """Tasks at whose end there is something new to draw."""

    tasks: list[Task[Any]]
    is_reached: bool
    had_failed: bool
    doing: str
    """Set for a study, which can be cancelled."""


class Memo:
    """The results of plain calls that are too slow to make again for every answer."""

    def __init__(self, size: int) -> None:
        self._kept = cached(
            LRUCache[Any, Any](size), lambda key, _: key, condition=threading.Condition()
        )(lambda _, make: make())

    def __call__(self, function: Callable[P, T], *given: P.args, **named: P.kwargs) -> T:
        key = function, _hashable(given), _hashable(named)
        found: T = self._kept(key, lambda: function(*given, **named))
        return found


def _hashable(value: Any) -> Hashable:
    if isinstance(value, Mapping):
        return _hashable(tuple(value.items()))
    if isinstance(value, tuple):
        return tuple(map(_hashable, value))
    if isinstance(value, np.ndarray):
        return digest_of(value)
    found: Hashable = value.key if isinstance(value, Task) else value
    return found


class PageRequest:
    def __init__(self, runtime: Runtime, view: View, theme: Theme, memo: Memo, plans: Memo) -> None:
        self.runtime, self.view, self.theme = runtime, view, theme
        self.memo, self._plans = memo, plans
        self.reference = runtime.reference(view.reference)
        self.maps = view.maps(self.reference)
        self.milestones: list[Milestone] = []
        self.problem = ""
        # What its results are cached under, and deleted with.
        self.dataset = view.reference.dataset

    @classmethod
    def once(cls, runtime: Runtime, view: Mapping[str, Any]) -> "PageRequest":
        """For a callback that uses what is ready, and waits for nothing."""
        with as_input_error():
            return cls(runtime, View(**view), LIGHT, Memo(8), Memo(8))

    def peek(self, task: Task[T]) -> T | None:
        found = self.runtime.jobs.result(task)
        self._note([task], found is not None, "")
        return found

    def result(self, task: Task[T]) -> T:
        if (found := self.peek(task)) is None:
            raise NotYetError
        return found

    def conclusion(
        self, doing: str, plan: Callable[P, Study[T]], *given: P.args, **named: P.kwargs
    ) -> T:
        study = self._plans(plan, *given, **named)
        results = {task.key: self.runtime.jobs.result(task) for task in study.tasks}
        groups = [[task] for task in study.tasks] if study.is_gradual else [study.tasks]
        for tasks in groups:
            self._note(tasks, all(results[task.key] is not None for task in tasks), doing)
        if not study.is_gradual and not self.milestones[-1].is_reached:
            raise NotYetError

        def result(task: Task[Any], /) -> Any:
            return results[task.key] if task.key in results else self.runtime.jobs.result(task)

        return study.conclude(result)

    def _note(self, tasks: list[Task[Any]], is_reached: bool, doing: str) -> None:
        statuses = map(self.runtime.jobs.status, tasks)
        failed = next((status.message for status in statuses if status.state == "failed"), "")
        self.problem = self.problem or failed
        self.milestones.append(Milestone(tasks, is_reached, bool(failed), doing))
