"""What a comparison costs, and how often its interval errs: python -m benchmarks.comparing"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits

import mapcheck
from benchmarks.machine import describe, print_heading, print_row, timed
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.comparing.held_out import held_out_votes, paired_margin, voters_for
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.neighbours.search import neighbour_graph
from mapcheck.compute.neighbours.space import Space

Random = np.random.Generator
Draw = tuple[Floats, Floats, Ints]
_CLASSES, _BATCHES, _HIDDEN = 10, 3, 20


def _classes(rows: int, shares: list[float], width: int, spread: float, own: float = 0):
    """Two noisy views of the same classes. `own` is the noise of a row that both views see."""

    def draw(random: Random) -> Draw:
        labels = random.choice(len(shares), rows, p=np.divide(shares, sum(shares)))
        true = spread * np.eye(width)[labels] + own * random.normal(size=(rows, width))
        return true + random.normal(size=true.shape), true + random.normal(size=true.shape), labels

    return draw


def _digits(random: Random) -> Draw:
    pixels, labels = load_digits(return_X_y=True)
    rows = random.choice(len(labels), 600, replace=False)
    a, b = pixels[rows] + 6 * random.normal(size=(2, 600, 64))
    return a, b, labels[rows]


# In each, the two spaces are equally good by construction.
EQUALS: dict[str, Callable[[Random], Draw]] = {
    "60 rows, 2 classes": _classes(60, [1, 1], 5, 1.5),
    "300 rows, 3 classes": _classes(300, [1] * 3, 10, 2),
    "1,000 rows, 10 classes": _classes(1000, [1] * 10, 20, 2.5),
    "500 rows, 200 dimensions": _classes(500, [1] * 4, 200, 3),
    "500 rows, one class in ten": _classes(500, [9, 1], 10, 2),
    "500 rows, spaces much alike": _classes(500, [1] * 3, 10, 8, 4),
    "500 rows, 99% accuracy": _classes(500, [1] * 3, 10, 3.8),
    "500 rows, a random label": _classes(500, [1] * 3, 10, 0),
    "600 digits, with noise": _digits,
}


def difference_and_margin(a: Floats, b: Floats, labels: Ints) -> tuple[float, float]:
    voters = voters_for(labels, DEFAULT_K)
    first, second = (
        held_out_votes(neighbour_graph(Space.of(matrix), voters).neighbours, labels)
        for matrix in (a, b)
    )
    return float(np.mean(second.correct - first.correct)), paired_margin(first, second)


def error_rates(draws: int, first_seed: int) -> None:
    print_heading("Two equally good spaces", "One is called better", "Margin over the ideal")
    for name, draw in EQUALS.items():
        randoms = map(np.random.default_rng, range(first_seed, first_seed + draws))
        gaps, margins = np.transpose([difference_and_margin(*draw(one)) for one in randoms])
        ideal = 1.96 * np.sqrt(np.mean(gaps**2))
        print_row([name, f"{np.mean(abs(gaps) > margins):.1%}", f"{margins.mean() / ideal:.2f}"])


def _embeddings(rows: int, width: int) -> pd.DataFrame:
    """Overlapping classes on a few hidden axes, before and after their batches are lined up."""
    random = np.random.default_rng(0)
    labels, batches = random.integers(_CLASSES, size=rows), random.integers(_BATCHES, size=rows)
    true = random.normal(size=(_CLASSES, _HIDDEN))[labels] + random.normal(size=(rows, _HIDDEN))
    shifted = true + random.normal(size=(_BATCHES, _HIDDEN))[batches]
    table = pd.DataFrame({"label": labels.astype(str), "batch": batches.astype(str)})
    for name, hidden in (("before", shifted), ("after", true)):
        seen = hidden @ random.normal(size=(_HIDDEN, width)) + random.normal(size=(rows, width))
        table[name] = list(seen.astype(np.float32))
    return table


def _seconds(table: pd.DataFrame, path: Path) -> dict[str, float]:
    from umap import UMAP

    a, b = (np.stack(table[name].tolist()) for name in ("before", "after"))
    table.to_parquet(path)
    command = [sys.executable, "-m", "mapcheck", "compare", str(path), "--spaces", "before,after"]

    def run(*flags: str) -> object:
        return subprocess.run([*command, "--json", *flags], check=True, capture_output=True)

    work: dict[str, Callable[[], object]] = {
        "One umap-learn fit": lambda: UMAP(compatibility_layout=True).fit(a),
        "Python, with a label": lambda: mapcheck.compare(a, b, table.label, batch=table.batch),
        "The same, and both maps": lambda: mapcheck.compare(a, b, table.label).maps,
        "Python, with no label": lambda: mapcheck.compare(a, b),
        "The command, with a label": lambda: run("--groups", "label"),
        "The command, with no label": run,
    }
    return {name: timed(one)[0] for name, one in work.items()}


def speed(rows: int, widths: list[int]) -> None:
    from umap import UMAP

    print(describe("umap-learn"))
    # So that nothing in this process is timed while it compiles. Each command starts afresh.
    few = np.stack(_embeddings(4200, 10)["before"].tolist())
    UMAP(n_epochs=11, compatibility_layout=True).fit(few)
    mapcheck.compare(few[:500], few[:500] ** 2)
    for width in widths:
        with tempfile.TemporaryDirectory() as folder:
            seconds = _seconds(_embeddings(rows, width), Path(folder) / "spaces.parquet")
        print_heading(f"{rows:,} x {width}", "Seconds", "Fits")
        for name, taken in seconds.items():
            print_row([name, f"{taken:.1f}", f"{taken / seconds['One umap-learn fit']:.2f}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "errors"])
    parser.add_argument("--rows", type=int, default=20_000)
    parser.add_argument("--widths", type=int, nargs="+", default=[50, 384])
    parser.add_argument("--draws", type=int, default=1000)
    # The interval was developed on seeds under 10,000.
    parser.add_argument("--seed", type=int, default=50_000)
    options = parser.parse_args()
    if options.what == "speed":
        speed(options.rows, options.widths)
    else:
        error_rates(options.draws, options.seed)


if __name__ == "__main__":
    main()
