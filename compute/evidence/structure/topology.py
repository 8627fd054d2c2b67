"""Components and loops that persist, over scales and subsamples."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.progress import Progress, part_of
from mapcheck.compute.maps.space import Metric, Space
from mapcheck.compute.maps.values import Layout

FEWEST_ROWS = 100
_LANDMARKS = (20, 40, 80)
_SUBSAMPLES = 4
_SHARE, _MOST_ROWS = 0.8, 1500
_ROWS_PER_LANDMARK = 6
# A landmark with less than this share of the usual number of rows stands for strays.
_STRAY = 0.3
# In spacings of the landmarks. Among evenly spread ones, no hole outlives its birth this far.
_APART, _CLOSED, _OPEN = 3.0, 2.5, 2.2


@dataclass(frozen=True, eq=False)
class Shape:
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


def shape_of_data(matrix: Floats, metric: Metric, progress: Progress) -> Shape:
    from mapcheck.compute.evidence.smoothing import without_noise, without_steps

    return _shape(without_noise(Space.of(without_steps(matrix)[0], metric).points), progress)


def shape_of_map(layout: Layout, rows: Ints, progress: Progress) -> Shape:
    return _shape(Space.of(layout.coords[rows]).points, progress)


def _shape(points: Floats, progress: Progress) -> Shape:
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
        runs.append(_bars(_landmarks(points[sample], count, len(runs))))
        progress(0.5 * len(runs) / len(counts))
    found = np.array([[bars[bars[:, 0] == d, 3].sum() for bars in runs] for d in (0, 1)], np.int64)
    found[0] += 1
    usual = np.array([[np.bincount(counted).argmax()] for counted in found])
    typical = runs[int((found == usual).sum(axis=0).argmax())]
    branches = branch_points(points, samples, part_of(progress, 0.5, 1))
    return Shape(np.array(counts), found[0], found[1], typical, *branches)


def _landmarks(points: Floats, count: int, seed: int) -> Floats:
    """Means of cells, which lose the noise of their rows and are evenly spread."""
    from sklearn.cluster import KMeans

    count = min(count, len(np.unique(points, axis=0)))
    cells = KMeans(count, n_init=1, random_state=seed).fit(points)
    sizes = np.bincount(cells.labels_, minlength=count)
    return np.asarray(cells.cluster_centers_[sizes >= _STRAY * sizes.mean()])


def _bars(landmarks: Floats) -> Floats:
    from ripser import ripser
    from scipy.spatial.distance import pdist, squareform

    if len(landmarks) < 2:
        return np.empty((0, 4))
    merges, holes = ripser(squareform(pdist(landmarks)), distance_matrix=True)["dgms"]
    merges = merges[np.isfinite(merges[:, 1])]
    spacing = np.median(merges[:, 1])
    merges, holes = merges / spacing, holes / spacing
    is_loop = (holes[:, 0] <= _CLOSED) & (holes[:, 1] >= _OPEN * holes[:, 0])
    return np.vstack(
        [
            np.column_stack([np.zeros(len(merges)), merges, merges[:, 1] >= _APART]),
            np.column_stack([np.ones(len(holes)), holes, is_loop]),
        ]
    )
