"""Two lobes of a map that touch at a narrow neck are seen as two islands."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Mask

_FEWEST_ROWS, _MOST_ROWS = 100, 1000
_NEIGHBOURS = 12
_SMALLEST_LOBE = 0.3
# Of the links across the narrower lobe.
_NECK = 0.3
# Of the narrower lobe's width.
_WAIST = 0.5
# A string of points has about 21 links across it anywhere, and no lobes.
_LINKS_ACROSS_A_LOBE = 50


def second_lobe(points: Floats) -> Mask | None:
    if len(points) < _FEWEST_ROWS:
        return None
    random = np.random.default_rng(0)
    sample = points[random.permutation(len(points))[:_MOST_ROWS]]
    rows, tree = len(sample), KDTree(sample)
    ends = (
        np.repeat(np.arange(rows), _NEIGHBOURS),
        tree.query(sample, _NEIGHBOURS + 1)[1][:, 1:].ravel(),
    )
    links = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(rows, rows))
    links = links.maximum(links.T)
    # The graph's slowest wave runs from one lobe to the other.
    laplacian = (sparse.diags_array(links.sum(axis=1)) - links).tocsc()
    waves = eigsh(laplacian, 2, sigma=-0.01, v0=random.random(rows), tol=1e-4)[1]
    rank = np.argsort(np.argsort(waves[:, waves.std(axis=0).argmax()]))
    first, last = np.sort(rank[np.array(sparse.triu(links).coords)], axis=0)
    across = np.cumsum(np.bincount(first, minlength=rows) - np.bincount(last, minlength=rows))
    edge = int(_SMALLEST_LOBE * rows)
    neck = edge + int(across[edge:-edge].argmin())
    lobe = min(across[:neck].max(), across[neck:].max())
    if lobe < _LINKS_ACROSS_A_LOBE or across[neck] > _NECK * lobe:
        return None
    # A hole in one patch also leaves few links across, but they lie far apart, on its two rims.
    by_rank, is_cut = sample[np.argsort(rank)], (first <= neck) & (last > neck)
    lobes = by_rank[: neck + 1], by_rank[neck + 1 :]
    sideways = (lobes[1].mean(axis=0) - lobes[0].mean(axis=0))[::-1] * [1, -1]
    crossings = (by_rank[first[is_cut]] + by_rank[last[is_cut]]) / 2
    widths = [np.ptp(np.quantile(part @ sideways, [0.05, 0.95])) for part in lobes]
    if len(crossings) and np.ptp(crossings @ sideways) > _WAIST * min(widths):
        return None
    return np.asarray(rank[tree.query(points)[1]] > neck)
