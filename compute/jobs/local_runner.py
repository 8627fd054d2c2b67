"""Runs tasks in this process, for the Python functions and the commands."""

from contextlib import nullcontext
from typing import Any, TypeVar

from mapcheck.compute.jobs.study import Study
from mapcheck.compute.jobs.task import LargeArgument, Task
from mapcheck.compute.progress import Progress, Stage, no_progress

T = TypeVar("T")


class LocalRunner:
    """Each task runs once, however often it is asked for."""

    def __init__(self, stage: Stage = lambda _: nullcontext(no_progress)) -> None:
        self._stage, self._results = stage, dict[str, Any]()

    def run(self, study: Study[T], doing: str = "Working") -> T:
        """As one stage."""
        with self._stage(doing) as progress:
            for done, task in enumerate(study.tasks, 1):
                self.result(task)
                progress(done / len(study.tasks))
        return study.conclude(self.result)

    def in_stages(self, task: Task[T]) -> T:
        """With a stage for it, and one for each task that it needs."""
        for argument in task.arguments:
            if isinstance(argument, Task) and argument.key not in self._results:
                self.in_stages(argument)
        is_first_use = task.lane == "compiling" and task.key not in self._results
        note = " (compiling first, if never run here)" if is_first_use else ""
        with self._stage(task.doing + note) as progress:
            return self.result(task, progress)

    def result(self, task: Task[T], progress: Progress = no_progress) -> T:
        if task.key not in self._results:
            self._results[task.key] = task.function(*map(self._value, task.arguments), progress)
        found: T = self._results[task.key]
        return found

    def _value(self, argument: Any) -> Any:
        if isinstance(argument, Task):
            return self.result(argument)
        return argument.value if isinstance(argument, LargeArgument) else argument
