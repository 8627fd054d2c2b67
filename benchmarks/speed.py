"""Speed and quality beside the peers, in one run: python -m benchmarks.speed [PART...]

Each side is warm, searches for its own neighbours, and may use every core.
"""

import statistics
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import openTSNE
from sklearn.datasets import load_digits

import mapcheck
from benchmarks import fashion, machine
from benchmarks.commands import comparisons
from benchmarks.million import own_map_times
from benchmarks.page import dashboard
from benchmarks.verdicts import RELEASED
from mapcheck.compute.arrays import Floats, Matrix

# Runs that are shorter than this are made three times, and the median is given.
_SHORT_SECONDS = 8
_MAX_K = 50
_DIGITS = 0

qualities: list[tuple[str, ...]] = []
notes: list[str] = []


def rows_of(count: int) -> Floats:
    return np.asarray(load_digits().data) if count == _DIGITS else fashion.components()[:count]


def measured(work: Callable[[], Any]) -> tuple[float, Any]:
    seconds, result = machine.timed(work)
    if seconds < _SHORT_SECONDS:
        seconds = statistics.median([seconds, *(machine.timed(work)[0] for _ in range(2))])
    return seconds, result


def report(work: str, peer: str, theirs: float, ours: float, target: float) -> None:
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


def quickest_tsne(data: Floats) -> tuple[float, str]:
    import manifolds_rs

    fits = {"manifolds-rs": lambda rows: manifolds_rs.TSNE(approx="fft_3k").fit_transform(rows)}
    # It is built for x86 only.
    if find_spec("sklearnex"):
        from sklearnex.manifold import TSNE

        fits["scikit-learn-intelex"] = lambda rows: TSNE(random_state=0).fit_transform(rows)
    return _quickest(fits, data)


def quickest_umap(data: Floats) -> tuple[float, str]:
    import manifolds_rs

    fits = {"manifolds-rs": lambda rows: manifolds_rs.UMAP(min_dist=0.1).fit_transform(rows)}
    return _quickest(fits, data)


def _quickest(fits: Mapping[str, Callable[[Matrix], Any]], data: Floats) -> tuple[float, str]:
    """The peers get single precision, in which they are quicker."""
    singles = data.astype(np.float32)
    for fit in fits.values():
        fit(singles[:1000])
    return min((measured(partial(fit, singles))[0], name) for name, fit in fits.items())


def compare(
    method: str,
    stock: Callable[[int], tuple[float, Floats]],
    quickest: Callable[[Floats], tuple[float, str]],
    targets: dict[int, int],
) -> None:
    """Time beside the quickest peer, and quality beside the library that most people run."""
    mapcheck.project(rows_of(_DIGITS), method)
    for count, target in {_DIGITS: 0, **targets}.items():
        data, label = rows_of(count), {"tsne": "t-SNE", "umap": "UMAP"}[method]
        work = f"{label}, {f'{count:,} rows' if count else 'digits'}"
        ours, our_map = measured(partial(mapcheck.project, data, method))
        if target:
            theirs, peer = quickest(data)
            report(work, peer, theirs, ours, target)
        stock_seconds, their_map = stock(count)
        cells = [f"{stock_seconds / ours:.0f}x"]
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
    compare("tsne", stock_tsne, quickest_tsne, {5000: 4, 20_000: 4, 70_000: 4})


def umap() -> None:
    compare("umap", stock_umap, quickest_umap, {5000: 2, 20_000: 4, 70_000: 4})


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
    inputs = rows_of(5000), mapcheck.project(rows_of(5000), "tsne").coords
    their_seconds, their_scores = measured(partial(theirs, *inputs))
    our_seconds, (curve, _) = measured(partial(ours, *inputs))
    np.testing.assert_allclose(curve, [s["trustworthiness"] for s in their_scores], atol=1e-6)
    report("curves and row errors, 5,000 rows", "ZADU", their_seconds, our_seconds, 40)


def browser() -> None:
    runs = []
    for _ in range(3):
        # Far enough from 30 for that not to have been fitted ahead.
        with dashboard(rows_of(5000), "?perplexity=10") as shown:
            shown.all_done()
            shown.page.wait_for_timeout(1500)
            fresh = shown.move_perplexity(30)
            shown.page.wait_for_timeout(1500)
            again = shown.move_perplexity(10)
            runs.append((fresh["settled"], fresh["frame"], again["settled"]))
    settled, *others = np.median(runs, axis=0)
    work = "slider to map and curves in the browser, 5,000 rows"
    report(work, "openTSNE's fit", stock_tsne(5000)[0], settled, 10)
    steps = "slider to first frame, 5,000 rows", "slider to a map seen before, 5,000 rows"
    notes.extend(f"{step}: {seconds:.2f} s" for step, seconds in zip(steps, others, strict=True))


def commands() -> None:
    for work, theirs, ours, target in comparisons():
        report(work, RELEASED, theirs, ours, target)


def million() -> None:
    small, large = (own_map_times(rows) for rows in (5000, 1_000_000))
    for name, seconds in large.gestures.items():
        ratio, usual = seconds / small.gestures[name], small.gestures[name]
        cells = [
            f"{usual:.3f} s",
            f"{seconds:.3f} s",
            f"{ratio:.1f}x as long" + " MISSED" * (ratio > 3),
        ]
        machine.print_row([f"{name}, 1,000,000 rows", "5,000 rows", *cells, "within 3x"])
    work = "1,000,000 x 50 with its own map: picture, estimated scores and verdicts"
    report(work, "openTSNE's fit of 70,000 rows", stock_tsne(70_000)[0], large.verdicts, 1)
    notes.append(
        f"1,000,000 x 50: picture {large.picture:.0f} s, scores {large.scores:.0f} s, "
        f"peak memory {large.gigabytes:.2f} GB" + " MISSED" * (large.gigabytes >= 4)
    )


def main() -> None:
    parts = {part.__name__: part for part in (tsne, umap, curves, browser, commands, million)}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"There is no part {unknown.pop()!r}. Use any of: {', '.join(parts)}.")
    print(machine.describe("openTSNE", "umap-learn", "manifolds-rs", "zadu", "numba"))
    machine.print_heading("work", "peer", "peer's time", "ours", "ratio", "target")
    try:
        for name in sys.argv[1:] or parts:
            parts[name]()
    finally:
        print("", *notes, sep="\n")
        print_qualities()


def print_qualities() -> None:
    if qualities:
        machine.print_heading(
            "ours (less openTSNE's or umap-learn's)",
            "speed",
            "trustworthiness",
            "continuity",
            "distance correlation",
        )
    for row in qualities:
        machine.print_row(row)


if __name__ == "__main__":
    main()
