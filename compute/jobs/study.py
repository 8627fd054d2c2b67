"""A study is some tasks, and what follows from their results."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Protocol, TypeVar

from mapcheck.compute.jobs.task import Task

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
