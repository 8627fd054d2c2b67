"""Runs tasks in this process, for the Python functions and the commands."""

from collections.abc import Iterator
from typing import Any, TypeVar

from mapcheck.compute.jobs.study import Study
from mapcheck.compute.jobs.task import LargeArgument, Task
from mapcheck.compute.progress import Progress, Stage, no_progress, no_stage, part_of
from mapcheck.compute.storage.cache import OF_COMMANDS, ResultCache, bytes_in

T = TypeVar("T")

# Writing a larger result would take as much memory again, and fill the cache.
_MOST_BYTES_CACHED = 256 << 20


class LocalRunner:
    """Each task runs once, however often it is asked for."""

    def __init__(self, stage: Stage = no_stage, cache: ResultCache | None = None) -> None:
        self._stage, self._cache, self._results = stage, cache, dict[str, Any]()

    def run(self, study: Study[T], doing: str = "Working") -> T:
        """As one stage, in which each task that is still to do has an equal share."""
        steps = {step.key: step for task in study.tasks for step in self._steps_to(task)}
        with self._stage(doing) as progress:
            for done, step in enumerate(steps.values()):
                self.result(step, part_of(progress, done / len(steps), (done + 1) / len(steps)))
                progress((done + 1) / len(steps))
        return study.conclude(self.result)

    def in_stages(self, task: Task[T]) -> T:
        """With a stage for it, and one for each task that it needs."""
        for step in self._steps_to(task):
            note = " (compiling first, if never run here)" if step.lane == "compiling" else ""
            with self._stage(step.doing + note) as progress:
                self.result(step, progress)
        return self.result(task)

    def result(self, task: Task[T], progress: Progress = no_progress) -> T:
        if not self._has(task):
            made = task.function(*map(self._value, task.arguments), progress)
            self._results[task.key] = made
            if self._cache and bytes_in(made) <= _MOST_BYTES_CACHED:
                self._cache.put(task.key, made, OF_COMMANDS)
        found: T = self._results[task.key]
        return found

    def _steps_to(self, task: Task[Any]) -> Iterator[Task[Any]]:
        """Those that have no result yet, each after those that it needs."""
        if not self._has(task):
            for argument in task.arguments:
                if isinstance(argument, Task):
                    yield from self._steps_to(argument)
            yield task

    def _has(self, task: Task[Any]) -> bool:
        if task.key not in self._results and self._cache:
            if (found := self._cache.get(task.key, task.kind)) is None:
                return False
            self._results[task.key] = found
        return task.key in self._results

    def _value(self, argument: Any) -> Any:
        if isinstance(argument, Task):
            return self.result(argument)
        return argument.value if isinstance(argument, LargeArgument) else argument
