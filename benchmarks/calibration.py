"""How often `mapcheck.islands` calls each boundary, on data whose truth is known.

python -m benchmarks.calibration [--runs N] [--only real|one|two]
"""

import argparse
import sys
from collections.abc import Sequence

import numpy as np
from joblib import Parallel, delayed
from scipy.stats import binomtest

import mapcheck
from benchmarks import labelled, machine, picking
from benchmarks.draws import SHAPES, draw
from benchmarks.shapes import TWO_PIECES
from mapcheck.compute.evidence.boundary.pairs import PARTED, Kind

PICKS = {"k-means": picking.by_k_means, "two ends": picking.two_ends}
FINDER = "island finder"
# The test was designed on runs below this.
FIRST_RUN = 3000
Calls = dict[str, list[Kind]]


def one_run(name: str, run: int, rows: int | None = None) -> Calls:
    """For each way of picking groups from a map, the call on each of their pairs."""
    data, pieces, coords = draw(name, run, rows)
    random, groups = np.random.default_rng(run), dict[str, object]()
    for how, pick in PICKS.items():
        groups[how] = dict(enumerate(filter(len, pick(coords, pieces, random))))
    if name not in TWO_PIECES:
        groups[FINDER] = coords
    return {
        how: [pair.boundary for pair in mapcheck.islands(data, given, stability=False).pairs]
        for how, given in groups.items()
    }


def on_clean_pairs(source: str, name: str) -> list[Kind]:
    points, classes = labelled.SETS[source][name]()
    clean = labelled.clean_pairs(name, points, classes)
    pairs = mapcheck.islands(points, classes, stability=False).pairs
    return [pair.boundary for pair in pairs if {pair.a, pair.b} in clean]


class Table:
    """Shares with their 95% Wilson intervals. It notes whether any misses its target."""

    def __init__(self) -> None:
        self.has_missed = False

    def share(self, hits: Sequence[bool], least: float = 0, most: float = 100) -> str:
        if not hits:
            return "-"
        share, (low, high) = (
            100 * np.mean(hits),
            binomtest(sum(hits), len(hits)).proportion_ci(method="wilson"),
        )
        is_missed = not least <= share <= most
        self.has_missed |= is_missed
        return f"{share:.1f} ({100 * low:.0f} to {100 * high:.0f}){' MISSED' if is_missed else ''}"

    def real(self, parallel: Parallel) -> None:
        machine.print_heading("real classes", "clean pairs", "boundary", "`unknown`", "`none`")
        for source, sets in labelled.SETS.items():
            calls = parallel(delayed(on_clean_pairs)(source, name) for name in sets)
            for name, kinds in zip(sets, calls, strict=True):
                counts = [sum(k in some for k in kinds) for some in (PARTED, ["unknown"], ["none"])]
                machine.print_row([name, str(len(kinds)), *map(str, counts)])
            kinds = [kind for some in calls for kind in some]
            is_target = source == "the nine of kinds"
            shares = [
                self.share([kind in PARTED for kind in kinds], least=90 if is_target else 0),
                self.share([kind == "unknown" for kind in kinds]),
                self.share([kind == "none" for kind in kinds], most=3 if is_target else 100),
            ]
            machine.print_row([f"**{source}, %**", str(len(kinds)), *shares])

    def one_piece(self, parallel: Parallel, runs: range) -> None:
        machine.print_heading(
            "one piece", "runs with a boundary, %", "pairs `unknown`, %", "two ends, boundary, %"
        )
        every: list[Calls] = []
        for name in (name for name in SHAPES if name not in TWO_PIECES):
            every += (calls := parallel(delayed(one_run)(name, run) for run in runs))
            self._false_calls(name, calls, 8, 100)
        self._false_calls("**all**", every, 3, 15)

    def _false_calls(self, name: str, calls: list[Calls], most: float, most_unknown: float) -> None:
        picked = [run[how] for run in calls for how in ("k-means", FINDER)]
        cells = [
            self.share([any(kind in PARTED for kind in kinds) for kinds in picked], most=most),
            self.share([k == "unknown" for kinds in picked for k in kinds], most=most_unknown),
            self.share([kind in PARTED for run in calls for kind in run["two ends"]]),
        ]
        machine.print_row([name, *cells])

    def two_pieces(self, parallel: Parallel, runs: range) -> None:
        machine.print_heading("two pieces", "call", *(f"{how}, %" for how in PICKS), "target, %")
        for name in TWO_PIECES:
            calls = parallel(delayed(one_run)(name, run) for run in runs)
            for wanted, least, most in _targets(name):
                hits = ([kind in wanted for run in calls for kind in run[how]] for how in PICKS)
                target = f"at least {least}" if least else f"at most {most}"
                cells = [self.share(some, least, most) for some in hits]
                machine.print_row([name, " or ".join(wanted), *cells, target])


def _targets(name: str) -> list[tuple[Sequence[Kind], int, int]]:
    if name == "12 sigma apart":
        return [(["gap"], 95, 100)]
    if name == "sparse bridge":
        return [(["valley"], 80, 100), (["gap"], 0, 5)]
    return [(PARTED, 80 if name == "5 sigma apart" else 90, 100)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=32, help="of one piece; twice as many of two")
    parser.add_argument("--only", choices=("real", "one", "two"))
    options, table = parser.parse_args(), Table()
    with Parallel(n_jobs=-1) as parallel:
        if options.only in (None, "real"):
            table.real(parallel)
        if options.only in (None, "one"):
            table.one_piece(parallel, range(FIRST_RUN, FIRST_RUN + options.runs))
        if options.only in (None, "two"):
            table.two_pieces(parallel, range(FIRST_RUN, FIRST_RUN + 2 * options.runs))
    sys.exit(table.has_missed)


if __name__ == "__main__":
    main()
