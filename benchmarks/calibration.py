"""How often each boundary is called on shapes whose truth is known.

python -m benchmarks.calibration [RUNS]
"""

import sys
from collections import Counter
from collections.abc import Callable
from itertools import combinations

import numpy as np
from joblib import Parallel, delayed

import mapcheck
from benchmarks import machine, picking
from benchmarks.shapes import ONE_PIECE, TWO_PIECES
from mapcheck.compute.evidence.boundary import Terrain
from mapcheck.compute.evidence.pairs import Kind

SHAPES = {**ONE_PIECE, **TWO_PIECES}
SIZES = (300, 500, 1000, 2000)
PICKS = {"k-means": picking.by_k_means, "two ends": picking.two_ends}
_STRONGEST_FIRST: tuple[Kind, ...] = ("gap", "valley", "unknown", "none")


def one_run(name: str, run: int, rows: int | None = None) -> dict[str, Kind]:
    """For each way of picking groups, the strongest call among their pairs."""
    random = np.random.default_rng([list(SHAPES).index(name), run])
    data, pieces = SHAPES[name](random, rows or SIZES[run % len(SIZES)])
    coords = mapcheck.project(data, ("umap", "tsne")[run // len(SIZES) % 2], seed=run).coords
    terrain, calls = Terrain(data, "euclidean"), {}
    for how, pick in PICKS.items():
        pairs = list(combinations([g for g in pick(coords, pieces, random) if len(g)], 2))
        kinds = [terrain.between(a, b, len(pairs))[0].kind for a, b in pairs] or ["unknown"]
        calls[how] = min(kinds, key=_STRONGEST_FIRST.index)
    return calls


def target_of(name: str) -> tuple[str, Callable[[float, float, float], bool]]:
    """In words, and as a test of the shares of gap, valley and unknown."""
    if name in ONE_PIECE:
        return "gap or valley ≤ 5, unknown ≤ 10", lambda g, v, u: g + v <= 5 and u <= 10
    if name == "12 sigma apart":
        return "gap ≥ 95", lambda g, _v, _u: g >= 95
    if name == "sparse bridge":
        return "valley ≥ 80, gap ≤ 5", lambda g, v, _u: v >= 80 and g <= 5
    least = 80 if name == "5 sigma apart" else 90
    return f"gap or valley ≥ {least}", lambda g, v, _u: g + v >= least


def main() -> None:
    runs, missed = int(sys.argv[1]) if sys.argv[1:] else 100, False
    print(f"Percent of {runs} runs: gap / valley / unknown")
    machine.print_heading("truth", *PICKS, "target")
    with Parallel(n_jobs=-1) as parallel:
        for name in SHAPES:
            calls = parallel(delayed(one_run)(name, run) for run in range(runs))
            (wanted, is_met), cells = target_of(name), []
            for how in PICKS:
                counts = Counter(call[how] for call in calls)
                shares = [100 * counts[kind] / runs for kind in _STRONGEST_FIRST[:3]]
                missed |= not is_met(*shares)
                cells.append(
                    " / ".join(f"{s:.0f}" for s in shares) + " MISSED" * (not is_met(*shares))
                )
            machine.print_row([name, *cells, wanted])
    sys.exit(missed)


if __name__ == "__main__":
    main()
