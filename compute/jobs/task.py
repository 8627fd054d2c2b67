"""A task is a call that has yet to be made, keyed by exactly what its result depends on."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np
from pydantic import BaseModel

from mapcheck.compute.arrays import digest_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.jobs.lanes import Lane
from mapcheck.compute.storage.cache import key_of

T = TypeVar("T")

# Enough to put a sweep's most urgent step behind a slider's least.
_LOW_PRIORITY = 5


@dataclass(frozen=True, eq=False)
class LargeArgument:
    """It travels to the cluster once."""

    key: str
    value: Any


@dataclass(frozen=True, eq=False)
class Task(Generic[T]):
    key: str
    kind: type[T]
    doing: str
    lane: Lane
    function: Callable[..., T]
    """It is called with the arguments, and then a `Progress`."""
    arguments: tuple[Any, ...]
    """A Task among them stands for its result."""
    priority: int = 0
    after: tuple["Task[Any]", ...] = ()
    """Tasks that go first, though their results are not used."""
    is_light: bool = False
    """Whether it takes less than a worker does to start, so that the server runs it itself."""

    @property
    def needs(self) -> list["Task[Any]"]:
        return [part for part in (*self.arguments, *self.after) if isinstance(part, Task)]

    def with_needs(self) -> Iterator["Task[Any]"]:
        yield self
        for need in self.needs:
            yield from need.with_needs()


def task_of(
    function: Callable[..., T], kind: type[T], doing: str, *arguments: Any, lane: Lane = "quick"
) -> Task[T]:
    """Keyed by the function and its arguments. A reference stands for its matrix."""
    values = tuple(map(_for_sending, arguments))
    key = key_of(function.__module__, function.__name__, *map(_identity, values))
    return Task(key, kind, doing, lane, function, values)


def low_priority(task: Task[T]) -> Task[T]:
    """The same task, but one that lets every slider go first."""
    return replace(
        task,
        priority=task.priority - _LOW_PRIORITY,
        arguments=tuple(low_priority(a) if isinstance(a, Task) else a for a in task.arguments),
        after=(),
    )


def _for_sending(value: Any) -> Any:
    if isinstance(value, Reference):
        return LargeArgument(value.digest, value.matrix)
    if isinstance(value, np.ndarray):
        return LargeArgument(key_of(value.dtype.str, digest_of(value)), value)
    return value


def _identity(value: Any) -> Any:
    if isinstance(value, Task | LargeArgument):
        return value.key
    return [type(value).__name__, value.model_dump()] if isinstance(value, BaseModel) else value
