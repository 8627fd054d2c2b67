"""Whole commands, each in a new process on an empty result cache, beside the first release."""

import resource
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import continua, machine
from benchmarks.page import serving
from benchmarks.verdicts import RELEASED, unpacked

WINE, MNIST = continua.KINDS.parent / "real" / "winequality-red.csv", continua.KINDS / "mnist.npz"
_REPEATS = 3
_CLAIM = """statement = "These are 24 groups, which differ in their outcome"
kind = "clusters"
data = "groups.csv"
groups = "group"
exclude = ["outcome", "site", "group"]
external = ["outcome"]
nuisance = ["site"]
"""


def write_claim(folder: Path, groups: int = 24, rows: int = 3000) -> Path:
    """Gaussian groups in 30 columns, with an outcome that follows them and a site that does not."""
    random = np.random.default_rng(0)
    labels = np.arange(rows) % groups
    points = 3 * random.normal(size=(groups, 30))[labels] + random.normal(size=(rows, 30))
    table = pd.DataFrame(points.round(4)).add_prefix("x")
    table["group"] = [f"g{label}" for label in labels]
    table["outcome"] = (random.normal(size=groups)[labels] + random.normal(size=rows)).round(3)
    table["site"] = random.choice(["north", "south"], rows)
    table.to_csv(folder / "groups.csv", index=False)
    (folder / "groups.toml").write_text(_CLAIM)
    return folder / "groups.toml"


def seconds_of(words: list[object], source: Path | None) -> tuple[float, float]:
    """By the clock, and of processor time. `source` is the folder of another release."""

    def processor_time() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    with tempfile.TemporaryDirectory() as home:
        command = [sys.executable, "-m", "mapcheck", *map(str, words)]
        environment = machine.environment(home, source)
        before = processor_time()
        seconds, ended = machine.timed(
            lambda: subprocess.run(command, env=environment, cwd=home, capture_output=True)
        )
    # A claim that is not supported ends with 1.
    if ended.returncode > 1 or not ended.stdout:
        raise RuntimeError(ended.stderr.decode())
    return seconds, processor_time() - before


def _first_picture(source: Path | None) -> float:
    with serving([str(WINE)], source=source) as shown:
        return shown.first_picture()


def comparisons() -> Iterator[tuple[str, float, float, int]]:
    """Each as the work, the release's seconds, ours, and the target ratio."""
    if not (WINE.exists() and MNIST.exists()):
        sys.exit(f"These commands are timed on {WINE} and {MNIST}, which are not there.")
    with tempfile.TemporaryDirectory() as name:
        released = unpacked(RELEASED, Path(name, "released"))

        def in_turn(run: Callable[[Path | None], float]) -> tuple[float, float]:
            """Medians, after a first run of each that compiles."""
            runs = [(run(released), run(None)) for _ in range(_REPEATS + 1)][1:]
            theirs, ours = map(statistics.median, zip(*runs, strict=True))
            return theirs, ours

        for command, file in (("score", WINE), ("islands", MNIST)):
            seconds = in_turn(lambda source: seconds_of([command, file], source)[0])  # noqa: B023
            yield f"`mapcheck {command}` on {file.name}", *seconds, 2
        yield "command to first picture", *in_turn(_first_picture), 2
        words = ["check", write_claim(Path(name))]
        theirs, ours = (seconds_of(words, source)[1] for source in (released, None))
        yield "`mapcheck check`, 24 groups in 3,000 rows (processor time)", theirs, ours, 10
