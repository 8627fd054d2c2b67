"""Time and memory of the verdicts: python -m benchmarks.verdicts [REVISION]

The peer is mapcheck at an earlier revision. Each figure is from a process of its own.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import continua, fashion, machine

RELEASED = "c31d0f1"
# The first call loads and compiles, and is not timed. Memory is what the second adds at its peak.
_SCRIPT = """
import sys, time, tracemalloc, numpy, mapcheck
data = numpy.load(sys.argv[1])
points, labels = data["points"], data["labels"]
mapcheck.islands(points[::10], labels[::10], stability=False)
seconds = []
for _ in range(3):
    start = time.perf_counter()
    mapcheck.islands(points, labels, stability=False)
    seconds.append(time.perf_counter() - start)
tracemalloc.start()
mapcheck.islands(points, labels, stability=False)
print(min(seconds), tracemalloc.get_traced_memory()[1] / 1e6)
"""


def measured(data: Path, package: Path | None = None) -> tuple[float, float]:
    """Seconds and megabytes."""
    environment = os.environ | ({"PYTHONPATH": str(package)} if package else {})
    command = [sys.executable, "-c", _SCRIPT, str(data)]
    out = subprocess.check_output(command, env=environment, cwd=data.parent, text=True)
    seconds, megabytes = map(float, out.split())
    return seconds, megabytes


def unpacked(revision: str, folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", revision], cwd=Path(__file__).parents[1])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    package = (folder / "api").rename(folder / "mapcheck")
    for name in ("app", "assets", "components", "compute"):
        (folder / name).rename(package / name)
    return folder


def main() -> None:
    revision = sys.argv[1] if sys.argv[1:] else RELEASED
    print(machine.describe())
    machine.print_heading("ten classes, 50 columns", "time", "memory", "beside")

    def compare(name: str, ours: tuple[float, float], peer: tuple[float, float], of: str) -> None:
        cells = [f"{ours[0]:.1f} s", f"{ours[1]:.0f} MB"]
        ratios = f"{ours[0] / peer[0]:.2f} and {ours[1] / peer[1]:.2f} times {of}"
        machine.print_row([name, *cells, ratios])

    with tempfile.TemporaryDirectory() as name:
        data, (points, labels) = Path(name, "data.npz"), continua.labelled("mnist")
        np.savez(data, points=points, labels=labels)
        peer = measured(data, unpacked(revision, Path(name, "peer")))
        compare("MNIST, 5,000 rows", measured(data), peer, revision)

        sizes = []
        for rows in (5000, 50_000):
            np.savez(data, points=fashion.components()[:rows], labels=fashion.classes()[:rows])
            sizes.append(measured(data))
        compare("Fashion-MNIST, 50,000 rows", sizes[1], sizes[0], "5,000 rows")


if __name__ == "__main__":
    main()
