"""Two lobes of a map that touch at a narrow neck are seen as two islands."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import eigsh
from scipy.spatial import KDTree

from mapcheck.compute.arrays import Floats, Mask, Matrix
from mapcheck.compute.evidence.adjacency import links_of
from mapcheck.compute.threads import one_blas_thread

_FEWEST_ROWS, _MOST_ROWS = 100, 1000
# Fewer rows have narrow necks by chance, so theirs must be narrower in proportion.
_ROWS_BEYOND_CHANCE = 200
_NEIGHBOURS = 12
_SMALLEST_LOBE = 0.3
# Of the links across the narrower lobe.
_NECK = 0.3
# Of the narrower lobe's width.
_WAIST = 0.5
# A string of points has about 21 links across it anywhere, and no lobes.
_LINKS_ACROSS_A_LOBE = 50
# As many as one row has, so lobes with no more between them are joined by strays alone.
_LINKS_OF_STRAYS = _NEIGHBOURS


def second_lobe(points: Floats, necks_count: bool = True) -> Mask | None:
    """Without `necks_count`, only of lobes that nothing but strays join."""
    if len(points) < _FEWEST_ROWS:
        return None
    random = np.random.default_rng(0)
    sample = points[random.permutation(len(points))[:_MOST_ROWS]]
    rows, tree = len(sample), KDTree(sample)
    links = _connected_graph(tree)
    # The graph's slowest wave runs from one lobe to the other.
    laplacian = (sparse.diags_array(links.sum(axis=1)) - links).tocsc()
    with one_blas_thread():
        waves = eigsh(laplacian, 2, sigma=-0.01, v0=random.random(rows), tol=1e-4)[1]
    rank = np.argsort(np.argsort(waves[:, waves.std(axis=0).argmax()]))
    first, last = np.sort(rank[np.array(sparse.triu(links).coords)], axis=0)
    across = np.cumsum(np.bincount(first, minlength=rows) - np.bincount(last, minlength=rows))
    edge = int(_SMALLEST_LOBE * rows)
    neck = edge + int(across[edge:-edge].argmin())
    lobe = min(across[:neck].max(), across[neck:].max())
    if lobe < _LINKS_ACROSS_A_LOBE:
        return None
    at_the_neck = across[neck] * max(1, _ROWS_BEYOND_CHANCE / rows)
    if at_the_neck > _LINKS_OF_STRAYS:
        is_cut, by_rank = (first <= neck) & (last > neck), sample[np.argsort(rank)]
        crossings = (by_rank[first[is_cut]] + by_rank[last[is_cut]]) / 2
        is_neck = at_the_neck <= _NECK * lobe and _is_waist(crossings, by_rank, neck + 1)
        if not (necks_count and is_neck):
            return None
    # Two arms of a star can fall on the same side of the cut.
    in_first = _largest_piece(links, rank <= neck)
    in_second = _largest_piece(links, ~in_first)
    if not edge <= in_second.sum() <= rows - edge:
        return None
    return np.asarray(in_second[tree.query(points)[1]])


def _is_waist(crossings: Floats, points: Floats, in_first: int) -> bool:
    """A hole in one patch also leaves few links across, but they lie far apart, on its two rims."""
    lobes = points[:in_first], points[in_first:]
    sideways = (lobes[1].mean(axis=0) - lobes[0].mean(axis=0))[::-1] * [1, -1]
    widths = [np.ptp(np.quantile(part @ sideways, [0.05, 0.95])) for part in lobes]
    return bool(np.ptp(crossings @ sideways) <= _WAIST * min(widths))


def _connected_graph(tree: KDTree) -> Matrix:
    """Of neighbours, and of each piece's closest way out. Pieces have no order along a wave."""
    points = tree.data
    links = links_of(tree.query(points, _NEIGHBOURS + 1)[1][:, 1:]).astype(float)
    while True:
        count, pieces = connected_components(links, directed=False)
        if count == 1:
            return links.maximum(links.T)
        is_inside = pieces == np.bincount(pieces).argmin()
        inside, outside = np.flatnonzero(is_inside), np.flatnonzero(~is_inside)
        distances, nearest = KDTree(points[outside]).query(points[inside])
        closest = distances.argmin()
        ends = [inside[closest]], [outside[nearest[closest]]]
        links = links + sparse.csr_array(([1.0], ends), shape=links.shape)


def _largest_piece(links: Matrix, among: Mask) -> Mask:
    pieces = connected_components(links[among][:, among], directed=False)[1]
    largest = among.copy()
    largest[among] = pieces == np.bincount(pieces).argmax()
    return largest
