"""Speed and quality beside the peers, in one run: python -m benchmarks.speed [PART...]

Each side is warm, searches for its own neighbours, and may use every core.
"""

import statistics
import sys
import warnings
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import openTSNE
from sklearn.datasets import load_digits

import mapcheck
from benchmarks import fashion, machine
from benchmarks.page import dashboard
from mapcheck.compute.arrays import Floats

# Runs that are shorter than this are made three times, and the median is given.
_SHORT_SECONDS = 8
_MAX_K = 50
_DIGITS = 0

qualities: list[tuple[str, ...]] = []


def rows_of(count: int) -> Floats:
    return np.asarray(load_digits().data) if count == _DIGITS else fashion.components()[:count]


def measured(work: Callable[[], Any]) -> tuple[float, Any]:
    seconds, result = machine.timed(work)
    if seconds < _SHORT_SECONDS:
        seconds = statistics.median([seconds, *(machine.timed(work)[0] for _ in range(2))])
    return seconds, result


def report(work: str, peer: str, theirs: float, ours: float, target: int) -> None:
    ratio = f"{theirs / ours:.1f}x" + (" MISSED" if theirs / ours < target else "")
    machine.print_row([work, peer, f"{theirs:.1f} s", f"{ours:.2f} s", ratio, f"{target}x"])


@cache
def stock_tsne(count: int) -> tuple[float, Floats]:
    openTSNE.TSNE(n_jobs=-1, n_iter=1, early_exaggeration_iter=1).fit(rows_of(1200))
    return measured(lambda: np.array(openTSNE.TSNE(n_jobs=-1, random_state=0).fit(rows_of(count))))


def stock_umap(count: int) -> tuple[float, Floats]:
    import umap

    def fit(data: Floats) -> Any:
        with warnings.catch_warnings(action="ignore"):
            return umap.UMAP(random_state=0).fit_transform(data)

    # It searches another way from 4,096 rows.
    fit(rows_of(count)[:4200])
    return measured(partial(fit, rows_of(count)))


def compare(method: str, peer: str, fit: Callable[[int], Any], targets: dict[int, int]) -> None:
    mapcheck.project(rows_of(_DIGITS), method)
    for count, target in {_DIGITS: 0, **targets}.items():
        data, label = rows_of(count), {"tsne": "t-SNE", "umap": "UMAP"}[method]
        work = f"{label}, {f'{count:,} rows' if count else 'digits'}"
        theirs, their_map = fit(count)
        ours, our_map = measured(partial(mapcheck.project, data, method))
        if target:
            report(work, peer, theirs, ours, target)
        cells = []
        for their, our, allowed in zip(
            scores(data, their_map), scores(data, our_map.coords), (0.002, 0.002, 0.02), strict=True
        ):
            cells.append(
                f"{our:.4f} ({our - their:+.4f})" + (" MISSED" if our < their - allowed else "")
            )
        qualities.append((work, *cells))


def scores(data: Floats, coords: Floats) -> tuple[float, float, float]:
    found = mapcheck.fidelity(data, coords, max_k=10)
    return found.trustworthiness[-1], found.continuity[-1], found.distance_correlation or 0


def tsne() -> None:
    compare("tsne", "openTSNE", stock_tsne, {2000: 8, 5000: 8, 20_000: 4, 70_000: 4})


def umap() -> None:
    compare("umap", "umap-learn", stock_umap, {5000: 3, 20_000: 3})


def curves() -> None:
    from zadu.zadu import ZADU

    def theirs(data: Floats, coords: Floats) -> Any:
        wanted = [{"id": "tnc", "params": {"k": k}} for k in range(1, _MAX_K + 1)]
        return ZADU(wanted, data, return_local=True).measure(coords)[0]

    def ours(data: Floats, coords: Floats) -> Any:
        found = mapcheck.fidelity(data, coords, _MAX_K)
        return found.trustworthiness, [found.row_errors(k) for k in found.k]

    for side in (theirs, ours):
        side(rows_of(500), rows_of(500)[:, :2])
    for count in (5000, 20_000):
        inputs = rows_of(count), mapcheck.project(rows_of(count), "tsne").coords
        their_seconds, their_scores = measured(partial(theirs, *inputs))
        our_seconds, (curve, _) = measured(partial(ours, *inputs))
        np.testing.assert_allclose(curve, [s["trustworthiness"] for s in their_scores], atol=1e-6)
        report(f"curves and row errors, {count:,} rows", "ZADU", their_seconds, our_seconds, 20)


def browser() -> None:
    runs = []
    for _ in range(3):
        # Far enough from 30 for that not to have been fitted ahead.
        with dashboard(rows_of(5000), "?perplexity=10") as shown:
            first = shown.first_picture()
            shown.all_done()
            shown.page.wait_for_timeout(1500)
            fresh = shown.move_perplexity(30)
            shown.page.wait_for_timeout(1500)
            again = shown.move_perplexity(10)
            runs.append((fresh["settled"], fresh["frame"], again["coordinates"], first))
    settled, *others = np.median(runs, axis=0)
    work = "slider to map and curves in the browser, 5,000 rows"
    report(work, "openTSNE's fit", stock_tsne(5000)[0], settled, 5)
    machine.print_heading("feel, 5,000 rows", "time")
    steps = ("slider to first frame", "slider to a map seen before", "command to first picture")
    for step, seconds in zip(steps, others, strict=True):
        machine.print_row([step, f"{seconds:.2f} s"])


def main() -> None:
    parts = {part.__name__: part for part in (tsne, umap, curves, browser)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"There is no part {unknown.pop()!r}. Use any of: {', '.join(parts)}.")
    print(machine.describe("openTSNE", "umap-learn", "zadu", "numba"))
    machine.print_heading("work", "peer", "peer's time", "ours", "ratio", "target")
    try:
        for name in sys.argv[1:] or parts:
            parts[name]()
    finally:
        print_qualities()


def print_qualities() -> None:
    if qualities:
        machine.print_heading(
            "ours (less the peer's)", "trustworthiness", "continuity", "distance correlation"
        )
    for row in qualities:
        machine.print_row(row)


if __name__ == "__main__":
    main()
