"""One map from the shared graph, turned to match the reference's PCA."""

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import near_unit_size, tie_order
from mapcheck.compute.progress import Frames, Progress, no_progress

# In typical neighbour distances. Past this a row is simply far, and float32 would overflow.
_FARTHEST = 1e6


def fit_map(
    method: TSNE | UMAP,
    matrix: Floats | None,
    graph: Graph,
    pca: Layout,
    progress: Progress = no_progress,
    frames: Frames = no_progress,
) -> Layout:
    """The matrix is needed only if `method.reads_matrix`."""
    start = pca.coords / np.abs(pca.coords).max()
    # Whatever a library does in row order, a file's sorting must not show in the map.
    order = tie_order(len(start))
    place = np.argsort(order)
    width = method.graph_width
    neighbours = place.astype(np.int32)[graph.neighbours[order, :width]]
    graph = Graph(neighbours, in_typical_units(graph.distances[order, :width]), graph.recall)
    # Each library takes seconds to import, so only the one in use is.
    if isinstance(method, TSNE):
        from mapcheck.compute.maps.tsne.opentsne import fit_tsne

        def watch(settling: Floats) -> None:
            frames(lambda: procrustes_aligned(np.asarray(settling)[place], start))

        coords = fit_tsne(method, graph, start[order], progress, watch)
    else:
        from mapcheck.compute.maps.umap.umap_learn import fit_umap

        points = start
        if method.reads_matrix:
            assert matrix is not None
            points = near_unit_size(matrix - matrix.mean(axis=0))
        coords = fit_umap(method, points[order], graph, start[order], progress)
    if not np.isfinite(coords).all():
        raise InputError(
            f"{method.label} could not place every row with these settings. "
            "Try a larger neighbourhood or a random start."
        )
    return Layout(procrustes_aligned(coords[place], start), neighbour_recall=graph.recall)


def procrustes_aligned(coords: Floats, target: Floats) -> Floats:
    """Centre, then rotate or reflect to lie as near the target as can be. No distance changes."""
    centred = coords - coords.mean(axis=0)
    left, _, right = np.linalg.svd(np.einsum("ni,nj->ij", centred, target))
    return np.ascontiguousarray(np.einsum("ni,ij->nj", centred, left @ right))


def typical_distance(distances: Floats) -> float:
    farthest = distances[:, -1]
    return float(np.median(farthest[farthest > 0])) if farthest.any() else 1.0


def in_typical_units(distances: Floats) -> Floats:
    """Both methods are free of scale on paper, but their bandwidth searches are not."""
    distances /= typical_distance(distances)
    return np.minimum(distances, _FARTHEST, out=distances)
