"""One map from the shared graph, turned to match the reference's PCA."""

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.method import FitInputs, Method
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import tie_order
from mapcheck.compute.progress import Frames, Progress, no_progress

# In typical neighbour distances. Past this a row is simply far, and float32 would overflow.
_FARTHEST = 1e6


def fit_map(
    method: Method,
    matrix: Floats | None,
    metric: MetricName,
    graph: Graph | None,
    pca: Layout,
    progress: Progress = no_progress,
    frames: Frames = no_progress,
) -> Layout:
    """The method's `reads_matrix` and `graph_width` say whether those two are needed."""
    method.check_installed()
    start, rows = pca.coords / np.abs(pca.coords).max(), len(pca.coords)
    # Whatever a library does in row order, a file's sorting must not show in the map.
    order = tie_order(rows)
    place, width = np.argsort(order), method.graph_width
    shuffled = Graph(np.empty((rows, 0), np.int32), np.empty((rows, 0)))
    if graph and width:
        neighbours = place.astype(np.int32)[graph.neighbours[order, :width]]
        shuffled = Graph(neighbours, in_typical_units(graph.distances[order, :width]), graph.recall)

    def watch(settling: Floats) -> None:
        frames(lambda: procrustes_aligned(np.asarray(settling, float)[place], start))

    points = matrix[order] if matrix is not None and method.reads_matrix else np.empty((rows, 0))
    given = FitInputs(points, shuffled, start[order], metric, progress, watch)
    coords = np.asarray(method.fit(given), float)
    if not np.isfinite(coords).all():
        raise InputError(
            f"{method.label} could not place every row with these settings. "
            "Try a larger neighbourhood or a random start."
        )
    return Layout(procrustes_aligned(coords[place], start), neighbour_recall=shuffled.recall)


def procrustes_aligned(coords: Floats, target: Floats) -> Floats:
    """Centre, then rotate or reflect to lie as near the target as can be. No distance changes."""
    centred = coords - coords.mean(axis=0)
    left, _, right = np.linalg.svd(np.einsum("ni,nj->ij", centred, target))
    return np.ascontiguousarray(np.einsum("ni,ij->nj", centred, left @ right))


def typical_distance(distances: Floats) -> float:
    farthest = distances[:, -1]
    return float(np.median(farthest[farthest > 0])) if farthest.any() else 1.0


def in_typical_units(distances: Floats) -> Floats:
    """The methods are free of scale on paper, but their bandwidth searches are not."""
    distances /= typical_distance(distances)
    return np.minimum(distances, _FARTHEST, out=distances)
