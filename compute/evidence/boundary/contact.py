"""How two sides of a cloud meet: by how many links, and how mixed they are."""

import numpy as np
from scipy.sparse import csgraph, csr_array

from mapcheck.compute.arrays import Mask
from mapcheck.compute.evidence.boundary.point_cloud import PointCloud

_VOTERS = 5
_FEWEST_STRAYS, _ROWS_PER_STRAY = 2, 400


def strays_allowed(on_b: Mask) -> int:
    return int(_FEWEST_STRAYS + min(on_b.sum(), (~on_b).sum()) // _ROWS_PER_STRAY)


def overlap(cloud: PointCloud, in_b: Mask) -> float:
    """The balanced error of a leave-one-out vote of five neighbours: 0 if apart, 0.5 if mixed."""
    wrong = (in_b[cloud.neighbours[:, :_VOTERS]].mean(axis=1) > 0.5) != in_b
    return float(wrong[in_b].mean() + wrong[~in_b].mean()) / 2


def touch(cloud: PointCloud, on_b: Mask) -> bool:
    """Whether more than strays link the sides, counting links that have no row in common."""
    # The rows of a small side have no choice but to list some of the other.
    k = max(1, min(on_b.sum(), (~on_b).sum()) // 2)
    near = cloud.neighbours[:, :k]
    rows, places = np.nonzero(on_b[near] != on_b[:, None])
    if len(rows) <= strays_allowed(on_b):
        return False
    others = near[rows, places]
    ends = np.where(on_b[rows], np.stack([others, rows]), np.stack([rows, others]))
    crossing = csr_array((np.ones(len(rows)), tuple(ends)), shape=(len(on_b),) * 2)
    partners = csgraph.maximum_bipartite_matching(crossing, "column")
    return bool((partners >= 0).sum() > strays_allowed(on_b))


def interlock(cloud: PointCloud, in_a: Mask, in_b: Mask) -> bool:
    """Whether more than strays have their very nearest neighbour in the other group."""
    nearest = cloud.very_nearest
    return bool(((in_a & in_b[nearest]) | (in_b & in_a[nearest])).sum() > strays_allowed(in_b))
