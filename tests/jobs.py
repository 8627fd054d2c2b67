"""Tasks that a test can hold up, and ways to wait for them."""

import time

from mapcheck.compute.jobs.task import Task
from mapcheck.compute.maps.layout import Layout


def until(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def finish(jobs, *tasks, viewer="page", retry=False):
    if retry:
        jobs.forget_failures()

    def ended():
        jobs.want(viewer, 0, tasks)
        return all(jobs.status(task).ended for task in tasks)

    until(ended)
    return [jobs.status(task) for task in tasks]


def task_of(key, function, lane="fitting"):
    return Task(key, Layout, "Testing", lane, function, ())


def gated(key, folder):
    """Notes each start and stop in a file, and runs until the file `go` exists."""

    def work(progress):
        with (folder / "log").open("a", buffering=1) as log:
            log.write("start\n")
            try:
                while not (folder / "go").exists():
                    progress(0.5)
                    time.sleep(0.02)
            finally:
                log.write("stop\n")
        import numpy

        return Layout(numpy.zeros((1, 2)))

    return task_of(key, work)


def start(jobs, viewer, turn, task):
    until(lambda: jobs.want(viewer, turn, [task]) or jobs.status(task).share == 0.5)
