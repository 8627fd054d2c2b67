"""mapcheck lab"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict, astuple

from mapcheck.cli._terminal import print_json, print_table, progress_bar
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.studies.lab import Lab


def add_arguments(parser: ArgumentParser) -> None:
    """It has none."""


def run(options: Namespace) -> int:
    controls = Lab(LocalRunner(progress_bar)).controls()
    passed = all(control.passed for control in controls)
    if options.json:
        entries = [{**asdict(control), "passed": control.passed} for control in controls]
        print_json({"passed": passed, "controls": entries})
    else:
        lines = [(*astuple(control), "ok" if control.passed else "FAILED") for control in controls]
        print_table([("example", "control", "test", "expected", "found", ""), *lines])
    return int(not passed)
