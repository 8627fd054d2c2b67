"""Time and memory on large data: python -m benchmarks.scale [page] [score] [reading]"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import fashion, machine
from benchmarks.page import dashboard


def page() -> None:
    machine.print_heading("70,000 x 784 in the dashboard", "since the command", "peak memory")
    with dashboard(fashion.pixels()) as shown, machine.peak_memory(shown.pid) as peak:

        def note(step: str, seconds: float) -> None:
            machine.print_row([step, f"{seconds:.0f} s", f"{peak():.2f} GB"])

        def scored(*names: str) -> float:
            cells = (f"document.querySelector('#scores-{name} b').textContent" for name in names)
            return shown.seconds_until(" && ".join(f"{cell} != '–'" for cell in cells))

        note("first picture", shown.first_picture())
        note("its estimated curves", scored("pca"))
        note("three maps with estimated curves", scored("tsne", "umap"))
        note("exact curves", shown.all_done())


def run(*words: object) -> tuple[float, float, Any]:
    """Seconds, gigabytes and the JSON of one command."""
    command = [sys.executable, "-m", "mapcheck", *map(str, words), "--json"]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as process,
        machine.peak_memory(process.pid) as peak,
    ):
        seconds, (out, _) = machine.timed(process.communicate)
        return seconds, peak(), json.loads(out)


def score() -> None:
    machine.print_heading("mapcheck score", "time", "peak memory", "scores", "neighbour recall")
    for make in (fashion.pixels, lambda: fashion.moved_about(700_000)[0]):
        with tempfile.TemporaryDirectory() as folder:
            np.save(path := Path(folder, "data.npy"), make())
            seconds, gigabytes, found = run("score", path)
        shape, recall = (
            f"{found['rows']:,} x {found['dimensions']}",
            found["maps"][1]["neighbour_recall"],
        )
        kind = "estimated" if found["estimated"] else "exact"
        search = f"{recall:.3f}" if recall else "exact"
        machine.print_row([shape, f"{seconds:.0f} s", f"{gigabytes:.2f} GB", kind, search])


def reading() -> None:
    machine.print_heading("mapcheck inspect, CSV", "size", "time", "peak memory")
    for rows, columns in ((100, 10), (100_000, 10), (1_000_000, 10), (200, 5000), (200, 50_000)):
        values = np.random.default_rng(0).normal(size=(rows, columns)).round(4)
        with tempfile.TemporaryDirectory() as folder:
            pd.DataFrame(values).add_prefix("v").to_csv(path := Path(folder, "data.csv"))
            seconds, gigabytes, _ = run("inspect", path)
            size = f"{path.stat().st_size / 1e6:.0f} MB"
        machine.print_row(
            [f"{rows:,} x {columns:,}", size, f"{seconds:.1f} s", f"{gigabytes:.2f} GB"]
        )


def main() -> None:
    parts = {part.__name__: part for part in (page, score, reading)}
    print(machine.describe())
    for name in sys.argv[1:] or parts:
        parts[name]()


if __name__ == "__main__":
    main()
