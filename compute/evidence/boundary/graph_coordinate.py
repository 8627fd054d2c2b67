"""Each row's place on the way from one group to another, measured along the data.

A straight projection of an arc has two humps, so the way follows the neighbour graph.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import cg

from mapcheck.compute.arrays import Floats, Mask, Matrix
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud

# The first solve reaches the ends of the longest curve. The others only smooth.
_SHIFTS = (1e-5, 0.02, 0.02)


def places_between(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Floats:
    return _as_lengths(cloud, _smoothed_labels(cloud.graph, _sides(cloud, in_a, in_b)))


def _sides(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Mask:
    """Whether each row is on b's side. Other rows go with the nearer, along the graph."""
    if (in_a | in_b).all():
        return in_b
    starts, ends = cloud.graph.tocoo().coords
    lengths = np.linalg.norm(cloud.points[starts] - cloud.points[ends], axis=1) + 1e-12
    _, _, nearest = csgraph.dijkstra(
        sparse.csr_array((lengths, (starts, ends))),
        indices=np.flatnonzero(in_a | in_b),
        min_only=True,
        return_predecessors=True,
    )
    return np.asarray(in_b[nearest])


def _smoothed_labels(graph: Matrix, on_b: Mask) -> Floats:
    """Inverse iteration, (L + shift D) f' = D f, from the labels.

    It forgets just where the labels were cut, and keeps the way from one group to the other.
    """
    degrees = graph.sum(axis=1).astype(float)
    roots = np.sqrt(degrees)
    scaling = sparse.diags_array(1 / roots)
    adjacency = (scaling @ graph @ scaling).tocsr()
    smooth = roots * (on_b - np.average(on_b, weights=degrees))
    for shift in _SHIFTS:
        laplacian = (1 + shift) * sparse.eye_array(len(degrees), format="csr") - adjacency
        smooth = cg(laplacian, smooth / np.linalg.norm(smooth), rtol=1e-4)[0]
    return np.asarray(smooth / roots)


def _as_lengths(cloud: PointCloud, levels: Floats) -> Floats:
    """Turn levels f into arc length s. At each level, ds/df is that of the links that cross it.

    A link counts by its length along the local gradient of f, as the rest of it is noise.
    """
    rows, order = len(levels), np.argsort(levels, kind="stable")
    ranks = np.argsort(order)
    first, second = sparse.triu(cloud.graph).tocoo().coords
    lower = np.where(ranks[first] < ranks[second], first, second)
    upper = first + second - lower
    steps, rises = cloud.points[upper] - cloud.points[lower], levels[upper] - levels[lower]

    links = np.tile(np.arange(len(rises)), 2)
    ends = sparse.csr_array((np.ones(len(links), np.float32), (np.r_[lower, upper], links)))
    gradients = ends @ (steps * rises.astype(np.float32)[:, None])
    directions = ends.T @ (gradients + cloud.graph @ gradients)
    sizes = np.sqrt(np.einsum("ij,ij->i", directions, directions))
    lengths = np.abs(np.einsum("ij,ij->i", steps, directions)) / np.where(sizes > 0, sizes, 1)

    def crossing(values: Floats) -> Floats:
        """Their sum over the links that cross from each row's level to the next."""
        changes = np.bincount(ranks[lower], values, rows) - np.bincount(ranks[upper], values, rows)
        return np.asarray(changes.cumsum()[:-1].clip(0))

    gaps = np.diff(levels[order])
    shares = gaps / np.maximum(crossing(rises), gaps + 1e-300)
    return np.asarray(np.r_[0, (shares * crossing(lengths)).cumsum()][ranks])
