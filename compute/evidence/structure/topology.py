"""Components and loops that persist, over scales and subsamples."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.adjacency import links_of, neighbours_needed
from mapcheck.compute.evidence.boundary.denoise import smooth_space
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, part_of

FEWEST_ROWS = 100
_LANDMARKS = (20, 40, 80)
_SUBSAMPLES = 4
_SHARE, _MOST_ROWS = 0.8, 1500
_ROWS_PER_LANDMARK = 6
# A landmark with less than this share of the usual number of rows stands for strays.
_STRAY = 0.3
# In spacings of the landmarks. Among evenly spread ones, no hole outlives its birth this far.
_CLOSED, _OPEN = 2.5, 2.2
# A sparse stretch closes by way of small cells, with a step not much longer than the next longest.
_CLOSED_THINLY, _WIDE_OPEN, _FEWEST_IN_A_THIN_CELL = 1.6, 2.6, 2
# Two pieces have an empty stretch between them that is as wide as a cell.
_APART, _FARTHEST = 2.0, 20
_FEWEST_IN_A_PIECE, _SMALLEST_PIECE = 10, 0.02
_ROWS_OF_A_SURE_CELL = 20
_RIDGE = 0.02


@dataclass(frozen=True, eq=False)
class TopologyRuns:
    landmarks: Ints
    """For each run, how finely the data was summed up; then what that run counted."""
    components: Ints
    loops: Ints
    bars: Floats
    """Of one run, in spacings: dimension, birth, death, and whether the bar counts."""
    branch_rows: Ints
    branch_arms: Ints
    branch_shares: Floats
    """Of the runs, in how many each branch point recurs."""


def shape_of_data(matrix: Floats, metric: MetricName, progress: Progress) -> TopologyRuns:
    from mapcheck.compute.evidence.boundary.denoise import originals, without_noise

    rows = np.unique(originals(matrix))
    rows = rows if len(rows) >= FEWEST_ROWS else np.arange(len(matrix))
    found = _shape(without_noise(smooth_space(matrix[rows], metric).points), progress)
    return replace(found, branch_rows=rows[found.branch_rows])


def shape_of_map(layout: Layout, rows: Ints, progress: Progress) -> TopologyRuns:
    return _shape(Space.of(layout.coords[rows]).points, progress)


def _shape(points: Floats, progress: Progress) -> TopologyRuns:
    from mapcheck.compute.evidence.structure.branches import branch_points

    if len(points) < FEWEST_ROWS:
        raise InputError(f"There are {len(points)} rows, and topology needs {FEWEST_ROWS}.")
    random, size = np.random.default_rng(0), min(round(_SHARE * len(points)), _MOST_ROWS)
    counts = [
        min(count, size // _ROWS_PER_LANDMARK) for count in _LANDMARKS for _ in range(_SUBSAMPLES)
    ]
    samples = [np.sort(random.permutation(len(points))[:size]) for _ in counts]
    runs: list[Floats] = []
    for count, sample in zip(counts, samples, strict=True):
        runs.append(_bars(points[sample], count, len(runs)))
        progress(0.5 * len(runs) / len(counts))
    found = np.array([[bars[bars[:, 0] == d, 3].sum() for bars in runs] for d in (0, 1)], np.int64)
    found[0] += 1
    typical = runs[int(np.sum([one == usual(one) for one in found], axis=0).argmax())]
    branches = branch_points(points, samples, part_of(progress, 0.5, 1))
    return TopologyRuns(np.array(counts), found[0], found[1], typical, *branches)


def usual(counts: Ints) -> int:
    return int(np.quantile(counts, 0.5, method="lower"))


def _bars(points: Floats, count: int, seed: int) -> Floats:
    """On the means of cells, which lose the noise of their rows and are evenly spread."""
    from sklearn.cluster import KMeans

    count = min(count, len(np.unique(points, axis=0)))
    if count < 2:
        return np.empty((0, 4))
    labels = KMeans(count, n_init=1, random_state=seed).fit_predict(points)
    cells = [points[labels == cell] for cell in np.unique(labels)]
    full = [cell.mean(axis=0) for cell in cells if len(cell) >= _STRAY * len(points) / count]
    near = KDTree(points).query(points, neighbours_needed(len(points)) + 1)[1].astype(np.int32)
    webs = csgraph.connected_components(links_of(near), directed=False)[1]
    homes = np.array([np.bincount(webs[labels == cell]).argmax() for cell in np.unique(labels)])
    loops = _loops(np.array(full), is_even=True)
    if not loops[:, 3].any():
        thin = [cell.mean(axis=0) for cell in cells if len(cell) >= _FEWEST_IN_A_THIN_CELL]
        uneven = _loops(np.array(thin), is_even=False)
        loops = uneven if uneven[:, 3].any() else loops
    return np.vstack([_pieces(cells, homes), loops])


def _pieces(cells: list[Floats], homes: Ints) -> Floats:
    """Two cells' distance is in units of their own widths along it, so 1 is touching.

    Those with different `homes`, which no chain of neighbours joins, are apart in any case.
    """
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    # In units of the cells' usual shape, two sheets that lie close are far apart.
    within = np.vstack([cell - cell.mean(axis=0) for cell in cells])
    variances, axes = np.linalg.eigh(within.T @ within)
    cells = [c @ axes / np.sqrt(variances + _RIDGE * variances.mean() + 1e-24) for c in cells]
    means = np.array([cell.mean(axis=0) for cell in cells])
    ways = means - means[:, None]
    lengths = np.linalg.norm(ways, axis=2)
    ways /= np.maximum(lengths, 1e-300)[..., None]
    # An even spread reaches the root of 3 standard deviations from its mean.
    reach = np.sqrt(3) * np.array([(c @ w.T).std(axis=0) for c, w in zip(cells, ways, strict=True)])
    apart = lengths / np.maximum(reach + reach.T, lengths / _FARTHEST + 1e-300)
    sizes, bars = list(map(len, cells)), []
    # Between cells of few rows, a hole opens by chance.
    apart = 1 + (apart - 1) * min(1, np.mean(sizes) / _ROWS_OF_A_SURE_CELL)
    apart = np.where(homes[:, None] == homes, apart, np.maximum(apart, _APART))
    fewest = max(_FEWEST_IN_A_PIECE, _SMALLEST_PIECE * sum(sizes))
    for a, b, death, _ in linkage(squareform(apart, checks=False), "single"):
        both = sizes[int(a)], sizes[int(b)]
        sizes.append(sum(both))
        if min(both) >= fewest:
            bars.append((0, 0, death, death >= _APART))
    return np.array(bars, float).reshape(-1, 4)


def _loops(landmarks: Floats, is_even: bool) -> Floats:
    from ripser import ripser
    from scipy.spatial.distance import pdist, squareform

    if len(landmarks) < 4:
        return np.empty((0, 4))
    merges, holes = ripser(squareform(pdist(landmarks)), distance_matrix=True)["dgms"]
    steps = merges[np.isfinite(merges[:, 1]), 1]
    holes, longest = holes / np.median(steps), steps.max() / np.median(steps)
    closed, lasting = (_CLOSED, _OPEN) if is_even else (_CLOSED_THINLY * longest, _WIDE_OPEN)
    is_loop = (holes[:, 0] <= closed) & (holes[:, 1] >= lasting * holes[:, 0])
    return np.column_stack([np.ones(len(holes)), holes, is_loop])
