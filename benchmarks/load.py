"""Twenty people at once, on loopback: python -m benchmarks.load [SECONDS]

Half share one dataset, and the rest are spread over five more. Each opens a view every two to
eight seconds. One view in twenty has a new seed, which all on that dataset pick within the same
minute.
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil

from benchmarks import fashion, machine
from benchmarks.visitor import Visitor

_USERS, _DATASETS, _ROWS = 20, 6, 2000
_VIEWS = ("perplexity=30", "perplexity=20&overlay=both", "n_neighbors=30&k=5&overlay=false")
_THINKING, _NEW = (2, 8), 0.05
_SLOWER, _GROWTH = 3, 1.05


@dataclass
class Tally:
    seconds: dict[bool, list[float]] = field(default_factory=lambda: {True: [], False: []})
    """By whether the view was cached."""
    errors: list[str] = field(default_factory=list)
    pictures: dict[str, set[int]] = field(default_factory=dict)

    def view(self, visitor: Visitor, dataset: str, settings: str, is_cached: bool) -> None:
        query = f"?data={dataset}&{settings}"
        try:
            self.seconds[is_cached].append(machine.timed(lambda: visitor.view(query))[0])
            page = visitor.page
            maps = [page[f"points-{name}.maps"] for name in ("pca", "tsne", "umap")]
            self.pictures.setdefault(query, set()).add(hash(json.dumps(maps)))
            self.errors += filter(None, [page["notice.children"]])
            if not all(one["key"].startswith(dataset) for one in (*maps, page["colours.maps"])):
                self.errors.append(f"{query} showed another dataset")
        except (OSError, RuntimeError, KeyError) as error:
            self.errors.append(f"{query}: {error!r}")


@contextmanager
def server(log: Path) -> Iterator[tuple[str, psutil.Process]]:
    command = [sys.executable, "-m", "mapcheck", "--no-browser", "--port=0", "--log-level=info"]
    environment = {**os.environ, "MAPCHECK_HOME": str(log.parent)}
    with (
        log.open("w") as errors,
        subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=environment
        ) as process,
    ):
        try:
            assert process.stdout
            yield process.stdout.readline().decode().split()[-1], psutil.Process(process.pid)
        finally:
            process.terminate()


def uploaded(visitor: Visitor) -> list[str]:
    names = []
    for part in np.split(fashion.components()[: _DATASETS * _ROWS], _DATASETS):
        np.save(buffer := io.BytesIO(), part)
        names.append(visitor.upload("part.npy", buffer.getvalue())["dataset"])
    return names


def browse(url: str, dataset: str, number: int, until: float, tally: Tally) -> None:
    chance = random.Random(number)
    with closing(Visitor(url)) as visitor:
        while time.sleep(chance.uniform(*_THINKING)) or time.monotonic() < until:
            if chance.random() < _NEW:
                minute = int(until - time.monotonic()) // 60
                tally.view(visitor, dataset, f"seed={10 * minute + 10}", is_cached=False)
            else:
                tally.view(visitor, dataset, chance.choice(_VIEWS), is_cached=True)


def gigabytes(process: psutil.Process) -> float:
    return float(sum(p.memory_info().rss for p in (process, *process.children())) / 1e9)


def main() -> None:
    duration, alone, crowd = int(sys.argv[1]) if sys.argv[1:] else 300, Tally(), Tally()
    print(machine.describe())
    with tempfile.TemporaryDirectory() as home, server(log := Path(home, "log")) as (url, process):
        with closing(Visitor(url)) as visitor:
            datasets = uploaded(visitor)
            for turn in range(6):
                for dataset in datasets:
                    for settings in _VIEWS:
                        alone.view(visitor, dataset, settings, is_cached=turn > 0)
                        time.sleep(0.2)
        crowd.pictures, until, memory = alone.pictures, time.monotonic() + duration, []
        with ThreadPoolExecutor(_USERS) as users:
            chosen = [datasets[n % 2 * (1 + n // 2 % (_DATASETS - 1))] for n in range(_USERS)]
            visits = [users.submit(browse, url, d, n, until, crowd) for n, d in enumerate(chosen)]
            for _ in range(5):
                time.sleep(duration / 5)
                memory.append(gigabytes(process))
        for visit in visits:
            visit.result()
        lines = [json.loads(line) for line in log.read_text().splitlines()]
    sys.exit(report(alone, crowd, lines, memory))


def report(alone: Tally, crowd: Tally, lines: list[dict[str, str]], memory: list[float]) -> bool:
    errors = alone.errors + crowd.errors + [n["message"] for n in lines if n["level"] != "INFO"]
    runs = Counter(line["key"] for line in lines if line["message"] == "job done")
    twice = sum(count > 1 for count in runs.values())
    mixed = sum(len(seen) > 1 for seen in crowd.pictures.values())
    one, many = (1000 * np.quantile(tally.seconds[True], 0.95) for tally in (alone, crowd))
    cached, new = crowd.seconds[True], crowd.seconds[False]
    results = {
        f"errors in {len(cached) + len(new):,} views": (len(errors), not errors),
        "links that showed two different pictures": (mixed, not mixed),
        f"of {len(runs):,} jobs, computed twice": (twice, not twice),
        "a cached view, 95th percentile": (
            f"{many:.0f} ms, {many / one:.1f}x one user's {one:.0f} ms",
            many <= _SLOWER * one,
        ),
        "a new view, slowest": (f"{max(new):.1f} s", True),
        "memory after each fifth, GB": (
            ", ".join(f"{size:.2f}" for size in memory),
            memory[-1] <= _GROWTH * memory[-3],
        ),
    }
    machine.print_heading(f"{_USERS} users", "result")
    for name, (value, is_met) in results.items():
        machine.print_row([name, f"{value}{' MISSED' * (not is_met)}"])
    print(*errors[:10], sep="\n")
    return not all(is_met for _, is_met in results.values())


if __name__ == "__main__":
    main()
