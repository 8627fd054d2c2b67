"""Time and memory, the machine that they were measured on, and a table to show them in."""

import os
import platform
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

import psutil

from mapcheck.compute.threads import cores

T = TypeVar("T")


def timed(work: Callable[[], T]) -> tuple[float, T]:
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


@contextmanager
def peak_memory(pid: int) -> Iterator[Callable[[], float]]:
    """Gives the most resident gigabytes so far, summed over a process and its children."""
    peak, over = 0, threading.Event()

    def watch(process: psutil.Process) -> None:
        nonlocal peak
        while not over.wait(0.05):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))

    threading.Thread(target=watch, args=(psutil.Process(pid),), daemon=True).start()
    try:
        yield lambda: peak / 1e9
    finally:
        over.set()


def environment(home: str, source: Path | None) -> dict[str, str]:
    """For a command, of the release in `source` if given. It keeps bytecode, as an install does."""
    own = {"MAPCHECK_HOME": home, "PYTHONPATH": str(source or ""), "PYTHONDONTWRITEBYTECODE": ""}
    return {**os.environ, **own}


def describe(*libraries: str) -> str:
    name, listing = platform.machine(), Path("/proc/cpuinfo")
    for line in listing.read_text().splitlines() if listing.exists() else ():
        if line.startswith("model name"):
            name = line.partition(":")[2].strip()
    versions = "".join(f", {library} {version(library)}" for library in libraries)
    return f"{name}, {cores()} cores, Python {platform.python_version()}{versions}"


def print_heading(*names: str) -> None:
    print()
    print_row(names)
    print_row(["---"] * len(names))


def print_row(cells: Sequence[object]) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
