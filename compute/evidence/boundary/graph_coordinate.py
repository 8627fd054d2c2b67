"""Each row's place on the way from one group to another, measured along the data.

A straight projection of an arc has two humps, so the way follows the neighbour graph.
"""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from mapcheck.compute.arrays import Floats, Ints, Mask
from mapcheck.compute.evidence.boundary import link_kernels
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud

# The first solve reaches the ends of the longest curve. The others only smooth.
_SHIFTS = (1e-5, 0.02, 0.02)
_TOLERANCE = 1e-4


def places_between(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Floats:
    return _as_lengths(cloud, _smoothed_labels(*cloud.links, _sides(cloud, in_a, in_b)))


def _sides(cloud: PointCloud, in_a: Mask, in_b: Mask) -> Mask:
    """Whether each row is on b's side. Other rows go with the nearer, along the graph."""
    if (in_a | in_b).all():
        return in_b
    starts, ends = cloud.links
    lengths = np.linalg.norm(cloud.points[starts] - cloud.points[ends], axis=1) + 1e-12
    _, _, nearest = csgraph.dijkstra(
        sparse.csr_array((lengths, (starts, ends)), shape=(len(in_a),) * 2),
        directed=False,
        indices=np.flatnonzero(in_a | in_b),
        min_only=True,
        return_predecessors=True,
    )
    return np.asarray(in_b[nearest])


def _smoothed_labels(first: Ints, second: Ints, on_b: Mask) -> Floats:
    """Inverse iteration, (L + shift D) f' = D f, from the labels.

    It forgets just where the labels were cut, and keeps the way from one group to the other.
    """
    degrees = np.bincount(first, minlength=len(on_b)) + np.bincount(second, minlength=len(on_b))
    roots = np.sqrt(degrees)
    weights = 1 / (roots[first] * roots[second])
    smooth = roots * (on_b - degrees @ on_b / degrees.sum())
    for shift in _SHIFTS:
        smooth /= np.linalg.norm(smooth)
        work = np.outer([0.0, 1, 1, 0], smooth)
        link_kernels.solve_shifted(first, second, weights, 1 + shift, _TOLERANCE, work)
        smooth = work[0]
    return np.asarray(smooth / roots)


def _as_lengths(cloud: PointCloud, levels: Floats) -> Floats:
    """Turn levels f into arc length s. At each level, ds/df is that of the links that cross it.

    A link counts by its length along the local gradient of f, as the rest of it is noise.
    """
    rows, order = len(levels), np.argsort(levels, kind="stable")
    ranks = np.argsort(order)
    first, second = cloud.links
    lower = np.where(ranks[first] < ranks[second], first, second)
    upper = first + second - lower
    rises, lengths = levels[upper] - levels[lower], np.empty(len(lower))
    zeros = np.zeros((2, *cloud.points.shape))
    link_kernels.lengths_along_gradient(lower, upper, cloud.points, rises, zeros, lengths)

    def crossing(values: Floats) -> Floats:
        """Their sum over the links that cross from each row's level to the next."""
        changes = np.bincount(ranks[lower], values, rows) - np.bincount(ranks[upper], values, rows)
        return np.asarray(changes.cumsum()[:-1].clip(0))

    gaps = np.diff(levels[order])
    shares = gaps / np.maximum(crossing(rises), gaps + 1e-300)
    return np.asarray(np.r_[0, (shares * crossing(lengths)).cumsum()][ranks])
