"""Where a part's tasks stand."""

from typing import Any

from mapcheck.app.polling.task_request import Milestone
from mapcheck.compute.jobs.job_table import Jobs
from mapcheck.compute.jobs.status import Status
from mapcheck.compute.jobs.task import Task


def wanted(milestones: list[Milestone], is_running: bool) -> list[Task[Any]]:
    """Without those of a study that has been cancelled."""
    return [task for one in milestones if is_running or not one.study for task in one.tasks]


def let_through(jobs: Jobs, tasks: list[Task[Any]], first: list[Milestone]) -> list[Task[Any]]:
    """Until the `first` are reached, the workers begin nothing else."""
    if all(one.has_ended for one in first):
        return tasks
    theirs = [task for one in first for task in one.tasks]
    return theirs + [
        part
        for task in tasks
        for part in task.with_needs()
        if part.lane == "server" or jobs.is_under_way(part) or jobs.has_ended(part)
    ]


def has_news(jobs: Jobs, milestones: list[Milestone]) -> bool:
    def is_news(one: Milestone) -> bool:
        states = {jobs.status(task).state for task in one.tasks}
        return states == {"done"} or ("failed" in states and not one.had_failed)

    return any(is_news(one) for one in milestones if not one.is_reached)


def waits_on_the_server(milestones: list[Milestone]) -> bool:
    unreached = (one for one in milestones if not one.has_ended)
    return any(task.lane == "server" for one in unreached for task in one.tasks)


def progress_of(jobs: Jobs, milestones: list[Milestone], is_running: bool) -> tuple[Status, bool]:
    """And whether there is a study to cancel, or to take up again."""
    unreached = [one for one in milestones if not one.is_reached]
    statuses = [jobs.status(task) for task in wanted(unreached, is_running)]
    unended = [status for status in statuses if not status.ended]
    if not unended and not has_news(jobs, unreached):
        failures = (status for status in statuses if status.state == "failed")
        return next(failures, Status("done")), bool(unreached)
    compiling = next((status for status in unended if status.state == "compiling"), None)
    if not (is_running and unreached[0].study):
        return compiling or next(iter(unended), Status("running", "Drawing")), False
    steps = [jobs.status(task) for one in milestones if one.study for task in one.tasks]
    share = sum(1 if step.ended else (step.share or 0) for step in steps) / len(steps)
    return compiling or Status("running", unreached[0].study, share), True
