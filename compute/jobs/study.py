"""A study is some tasks, and what follows from their results."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from pydantic import BaseModel

from mapcheck.compute.data.reference import Reference, digest_of
from mapcheck.compute.jobs.lanes import Lane
from mapcheck.compute.progress import Progress, Stage, no_progress
from mapcheck.compute.storage.cache import key_of
from mapcheck.compute.studies.map_tasks import LargeArgument, Task

T = TypeVar("T")
F = TypeVar("F")
# Enough to put a sweep's most urgent step behind a slider's least.
_BEHIND = 5


class Results(Protocol):
    def __call__(self, task: Task[T], /) -> T: ...


@dataclass(frozen=True, eq=False)
class Study(Generic[F]):
    tasks: list[Task[Any]]
    conclude: Callable[[Results], F]
    is_gradual: bool = False
    """Whether it can conclude early, with None for the results that are still to come."""


def step(
    function: Callable[..., T], kind: type[T], doing: str, *arguments: Any, lane: Lane = "pca"
) -> Task[T]:
    """`function` is called with these and a progress. A reference stands for its matrix."""
    values = tuple(map(_shipped, arguments))
    key = key_of(function.__module__, function.__name__, *map(_identity, values))
    return Task(key, kind, doing, lane, function, values)


def low_priority(task: Task[T]) -> Task[T]:
    """The same task, but one that lets every slider go first."""
    return replace(
        task,
        priority=task.priority - _BEHIND,
        arguments=tuple(low_priority(a) if isinstance(a, Task) else a for a in task.arguments),
        after=(),
    )


def _shipped(value: Any) -> Any:
    if isinstance(value, Reference):
        return LargeArgument(value.digest, value.matrix)
    if isinstance(value, np.ndarray):
        return LargeArgument(key_of(value.dtype.str, digest_of(value)), value)
    return value


def _identity(value: Any) -> Any:
    if isinstance(value, Task | LargeArgument):
        return value.key
    return value.model_dump() if isinstance(value, BaseModel) else value


class LocalRunner:
    """Runs tasks in this process, each once."""

    def __init__(self, stage: Stage = lambda _: nullcontext(no_progress)) -> None:
        self._stage, self._results = stage, dict[str, Any]()

    def run(self, study: Study[F], doing: str = "Working") -> F:
        with self._stage(doing) as progress:
            for done, task in enumerate(study.tasks, 1):
                self.result(task)
                progress(done / len(study.tasks))
        return study.conclude(self.result)

    def shown(self, task: Task[T]) -> T:
        """With a stage for each step."""
        for argument in task.arguments:
            if isinstance(argument, Task) and argument.key not in self._results:
                self.shown(argument)
        with self._stage(task.doing) as progress:
            return self.result(task, progress)

    def result(self, task: Task[T], progress: Progress = no_progress) -> T:
        if task.key not in self._results:
            values = [
                self.result(a)
                if isinstance(a, Task)
                else a.value
                if isinstance(a, LargeArgument)
                else a
                for a in task.arguments
            ]
            self._results[task.key] = task.function(*values, progress)
        found: T = self._results[task.key]
        return found
