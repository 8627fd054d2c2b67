"""The recommended map against the default UMAP, by measures that the search does not use.

python -m benchmarks.recommended [named] [others] [budget]
"""

import json
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.metrics import adjusted_rand_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import mapcheck
from benchmarks import continua, machine
from benchmarks.machine import print_heading, print_row, timed
from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.data.synthetic import sparse_bridge
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.evidence.tuning.candidates import in_brief
from mapcheck.compute.maps.registry import method_named

# The search was designed on seeds under 70 of these three, and on the blood cells.
_NEW_SEEDS = (71, 72)
_OTHERS = ("pen", "news", "wine")
_ROWS_PAIRED = 600
MEASURES = ("truth", "islands", "continuity, k = 30", "distance correlation")


@dataclass(frozen=True)
class Case:
    name: str
    data: Any
    truth: Callable[[Floats], float]
    """Scores a map by what the search cannot see: true positions, or labels."""
    labels: Matrix | None = None
    """None for a continuum."""
    seed: int = 0


def by_positions(true: Floats) -> Callable[[Floats], float]:
    rows = np.random.default_rng(0).permutation(len(true))[:_ROWS_PAIRED]
    return lambda coords: float(spearmanr(pdist(true[rows]), pdist(coords[rows]))[0])


def by_labels(labels: Matrix) -> Callable[[Floats], float]:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    return lambda coords: cross_val_score(KNeighborsClassifier(10), coords, labels, cv=folds).mean()


def bridge(seed: int) -> Case:
    features, known = sparse_bridge(seed)
    return Case(f"sparse bridge {seed}", features, by_positions(known[["t"]].to_numpy()))


def swiss_roll(seed: int, rows: int = 1500) -> Case:
    points, turn = make_swiss_roll(rows, noise=0.1, random_state=seed)
    along = (turn * np.hypot(1, turn) + np.arcsinh(turn)) / 2
    return Case(f"swiss roll {seed}", points, by_positions(np.column_stack([along, points[:, 1]])))


def digits(seed: int, rows: int = 1500) -> Case:
    points, labels = load_digits(return_X_y=True)
    kept = np.random.default_rng(seed).permutation(len(points))[:rows]
    return Case(f"digits {seed}", points[kept], by_labels(labels[kept]), labels[kept], seed)


def held_out(case: Case, reference: Any, coords: Floats) -> list[float]:
    """In the order of `MEASURES`."""
    scores = mapcheck.fidelity(reference, coords, 30)
    far, islands = scores.distance_correlation or 0, find_islands(coords)
    # Of a continuum, how many there are. Else their adjusted Rand index with the labels.
    agree = islands.max() + 1 if case.labels is None else adjusted_rand_score(case.labels, islands)
    return [case.truth(coords), agree, scores.continuity[29], far]


def compare(cases: Iterator[Case]) -> None:
    print_heading("data", "recommended", *MEASURES, "kept: ours, by the code", "seconds")
    for case in cases:
        seconds, found = timed(lambda case=case: mapcheck.tune(case.data, seed=case.seed))
        data, best = found.data, mapcheck.project(found.data, found.best)
        default = mapcheck.project(data, "umap", seed=case.seed)
        both = zip(*(held_out(case, data, one.coords) for one in (default, best)), strict=True)
        names = {"X": data.matrix}
        exec(found.code, names)
        kept = [mapcheck.fidelity(data, m, 15).overlap[-1] for m in (best, names["embedding"])]
        print_row(
            [
                case.name,
                in_brief(method_named(best.method)(**best.parameters)),
                *(f"{before:.3g} → {after:.3g}" for before, after in both),
                ", ".join(f"{share:.2f}" for share in kept),
                f"{seconds:.0f}" + " (cut short)" * (not found.complete),
            ]
        )


def named() -> None:
    compare(make(seed) for make in (bridge, swiss_roll, digits) for seed in _NEW_SEEDS)


def others() -> None:
    tables = ((name, *continua.labelled(name)) for name in _OTHERS)
    compare(Case(name, points, by_labels(labels), labels) for name, points, labels in tables)


def _in_a_new_process(points: Floats, budget: int) -> str:
    """Timed from outside, so that starting Python and reading the file count too."""
    with TemporaryDirectory() as folder:
        np.save(path := f"{folder}/points.npy", points)
        command = [sys.executable, "-m", "mapcheck", "tune", path, f"--budget={budget}", "--json"]
        seconds, done = timed(lambda: subprocess.run(command, capture_output=True, check=True))
    found = json.loads(done.stdout)
    return f"{seconds:.0f} s, {len(found['settings'])} settings"


def budget() -> None:
    random, budgets = np.random.default_rng(0), (10, 60)
    points = 3 * random.normal(size=(10, 50)).repeat(10_000, 0) + random.normal(size=(100_000, 50))
    print_heading("rows by 50 columns", *(f"budget {seconds} s" for seconds in budgets))
    for rows in (300, 100_000):
        some = random.permutation(points)[:rows]
        print_row([f"{rows:,}", *(_in_a_new_process(some, seconds) for seconds in budgets)])


if __name__ == "__main__":
    print(machine.describe("umap-learn", "openTSNE"))
    for part in (named, others, budget):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
