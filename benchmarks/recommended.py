"""The recommended map against the default UMAP, by measures that the search does not use.

python -m benchmarks.recommended [named] [others] [large]
"""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import pdist
from scipy.stats import spearmanr
from sklearn.datasets import load_digits, make_swiss_roll
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

import mapcheck
from benchmarks import continua, fashion, machine
from benchmarks.machine import print_heading, print_row, timed
from mapcheck.compute.arrays import Floats, Matrix
from mapcheck.compute.data.synthetic import sparse_bridge
from mapcheck.compute.evidence.tuning.candidates import in_brief
from mapcheck.compute.maps.registry import method_named

# The search was designed on seeds 0 and 1 of these three, and on the blood cells.
_NEW_SEEDS = (11, 12, 13)
_OTHERS = ("mnist", "fashion", "pen", "news", "packages", "wine", "penguins")
_ROWS_PAIRED = 600
MEASURES = ("truth", "trustworthiness, k = 5", "continuity, k = 30", "distance correlation")


@dataclass(frozen=True)
class Case:
    name: str
    data: Any
    truth: Callable[[Floats], float]
    """Scores a map by what the search cannot see: true positions, or labels."""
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
    return Case(f"digits {seed}", points[kept], by_labels(labels[kept]), seed)


def held_out(case: Case, reference: Any, coords: Floats) -> list[float]:
    """In the order of `MEASURES`."""
    scores = mapcheck.fidelity(reference, coords, 30)
    far = scores.distance_correlation or 0
    return [case.truth(coords), scores.trustworthiness[4], scores.continuity[29], far]


def compare(cases: Iterator[Case]) -> None:
    print_heading("data", "recommended", *MEASURES, "torn", "kept: ours, by the code", "seconds")
    for case in cases:
        seconds, found = timed(lambda case=case: mapcheck.tune(case.data, seed=case.seed))
        data, best, table = found.reference, found.best, found.to_frame()
        default = mapcheck.project(data, "umap", seed=case.seed)
        both = zip(*(held_out(case, data, one.coords) for one in (default, best)), strict=True)
        torn = [table.torn[table[mark]].iloc[0] for mark in ("default", "best")]
        names = {"X": data.matrix}
        exec(found.code, names)
        kept = [mapcheck.fidelity(data, m, 15).overlap[-1] for m in (best, names["embedding"])]
        print_row(
            [
                case.name,
                in_brief(method_named(best.method)(**best.parameters)),
                *(f"{before:.3f} → {after:.3f}" for before, after in both),
                " → ".join(map(str, torn)),
                ", ".join(f"{share:.2f}" for share in kept),
                f"{seconds:.0f}" + " (cut short)" * (not found.complete),
            ]
        )


def named() -> None:
    compare(make(seed) for make in (bridge, swiss_roll, digits) for seed in _NEW_SEEDS)


def others() -> None:
    tables = ((name, *continua.labelled(name)) for name in _OTHERS)
    compare(Case(name, points, by_labels(labels)) for name, points, labels in tables)


def large() -> None:
    """The budget at 70,000 rows, and whether a perplexity should grow with the rows."""
    points, labels = fashion.components(), fashion.classes()
    seconds, found = timed(lambda: mapcheck.tune(points))
    print(f"\n70,000 rows in {seconds:.0f} s. {found.summary} {found.caveat}")
    case = Case("", points[:20_000], by_labels(labels[:20_000]))
    print_heading("perplexity at 20,000 rows", *MEASURES, "seconds")
    for perplexity in (30, 200):
        seconds, made = timed(
            lambda p=perplexity: mapcheck.project(case.data, "tsne", perplexity=p)
        )
        scores = held_out(case, case.data, made.coords)
        print_row([perplexity, *(f"{score:.3f}" for score in scores), f"{seconds:.0f}"])


if __name__ == "__main__":
    print(machine.describe("umap-learn", "openTSNE"))
    for part in (named, others, large):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
