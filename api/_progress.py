"""How the Python functions show that they are still at work."""

from mapcheck.compute.jobs.local_runner import LocalRunner


def new_runner() -> LocalRunner:
    return LocalRunner()
