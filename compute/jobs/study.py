"""A study is some tasks, and what follows from their results."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Generic, Protocol, TypeVar

from mapcheck.compute.jobs.task import Task
from mapcheck.compute.storage.cache import key_of

T = TypeVar("T")
F = TypeVar("F")


class Results(Protocol):
    def __call__(self, task: Task[T], /) -> T: ...


@dataclass(frozen=True, eq=False)
class Study(Generic[F]):
    tasks: list[Task[Any]]
    conclude: Callable[[Results], F]
    is_gradual: bool = False
    """Whether it can conclude early, with None for the results that are still to come."""


def afresh(study: Study[F], attempt: str) -> Study[F]:
    """The same study, but one that takes no result from any other attempt."""

    @cache
    def again(task: Task[Any]) -> Task[Any]:
        return replace(
            task,
            key=key_of(task.key, attempt),
            arguments=tuple(again(a) if isinstance(a, Task) else a for a in task.arguments),
            after=tuple(map(again, task.after)),
        )

    def conclude(result: Results) -> F:
        def result_again(task: Task[Any], /) -> Any:
            return result(again(task))

        return study.conclude(result_again)

    return Study([again(task) for task in study.tasks], conclude, study.is_gradual)
