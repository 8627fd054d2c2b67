"""How many flipped labels the audit finds: python -m benchmarks.flipped_labels [FILE.npz ...]

Each file holds `X`, a reference space, and `y`, its labels. scikit-learn's digits come first.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.labels.label_votes import SUSPECT_FROM, vote
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space

_SHARE_FLIPPED = 0.05
# The score was developed on seeds under 10.
_SEEDS = range(1000, 1100)
_HEADINGS = (
    *("Data", "Rows", "Flips in the top 5%", "Worst draw", "Flips that are suspects"),
    *("Suspects that are flips", "Likely label is the original", "Suspects with no flips"),
)


def measured(matrix: Floats, labels: Ints) -> list[float]:
    true = np.unique(labels, return_inverse=True)[1]
    graph = neighbour_graph(Space.of(matrix.astype(float)), min(100, len(true) - 1))
    classes, count, draws = true.max() + 1, round(_SHARE_FLIPPED * len(true)), []
    for seed in _SEEDS:
        random, given = np.random.default_rng(seed), true.copy()
        flips = random.choice(len(true), count, replace=False)
        given[flips] = (true[flips] + random.integers(1, classes, count)) % classes
        votes = vote(graph, given)
        top = np.argsort(-votes.score, kind="stable")[:count]
        is_suspect, restored = votes.score >= SUSPECT_FROM, votes.likely[flips] == true[flips]
        caught = is_suspect[flips].sum()
        draws.append(
            [np.isin(flips, top).mean(), caught / count, caught / is_suspect.sum(), restored.mean()]
        )
    on_top, *others = np.transpose(draws)
    untouched = np.mean(vote(graph, true).score >= SUSPECT_FROM)
    return [on_top.mean(), on_top.min(), *(one.mean() for one in others), untouched]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    sets = {"digits": load_digits(return_X_y=True)}
    for path in parser.parse_args().files:
        with np.load(path) as arrays:
            sets[path.stem] = arrays["X"], arrays["y"]
    print(f"| {' | '.join(_HEADINGS)} |\n{'| --- ' * len(_HEADINGS)}|")
    for name, (matrix, labels) in sets.items():
        shares = " | ".join(f"{share:.1%}" for share in measured(matrix, labels))
        print(f"| {name} | {len(labels):,} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
