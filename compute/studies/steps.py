"""What runs on the workers. They get values and give values, and share no disk with the server.

Imports are inside the functions because the web process names these functions, but must not load
what they need.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.boundary.pairs import PairKinds, Pairs
from mapcheck.compute.evidence.comparing.measured import NearBoundaries, NeighbourScores
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.maps.method import Method, NeighbourEmbedding
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.neighbours.classical_scaling import coordinate_space
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.sampling import sampled_rows

_ROWS_OF_A_WARM_UP = 40


def preload(methods: Sequence[type[Method]], _progress: Progress) -> None:
    """A tiny fit compiles a method's loops, while another worker compiles those of the search."""
    rows = np.arange(_ROWS_OF_A_WARM_UP)
    start = Layout(np.random.default_rng(0).normal(size=(len(rows), 2)))
    for method in methods:
        method.preload()
        if issubclass(method, NeighbourEmbedding):
            settings = method().within(len(rows))
            steps = np.tile(1 + rows[: settings.graph_width], (len(rows), 1))
            ring = Graph(
                ((rows[:, None] + steps) % len(rows)).astype(np.int32), steps.astype(float)
            )
            fit_map(settings, None, "euclidean", ring, start)


def pca(matrix: Floats, _progress: Progress) -> Layout:
    return fit_pca(matrix)


def principal_coordinates(matrix: Floats, metric: MetricName, _progress: Progress) -> Layout:
    return fit_pca(coordinate_space(matrix, metric).points)


def graph(matrix: Floats, metric: MetricName, width: int, progress: Progress) -> Graph:
    from mapcheck.compute.neighbours.search import neighbour_graph

    return neighbour_graph(Space.of(matrix, metric), width, progress)


def neighbours_of_a_sample(
    matrix: Floats, metric: MetricName, sample: int, progress: Progress
) -> Graph:
    from mapcheck.compute.neighbours.exact import nearest

    rows = sampled_rows(len(matrix), sample)
    return nearest(Space.of(matrix, metric), DEFAULT_K, progress, rows)


def fit(
    method: Method,
    matrix: Floats | None,
    metric: MetricName,
    neighbours: Graph | None,
    start: Layout,
    progress: Progress,
) -> Layout:
    # Only a worker's progress takes frames.
    frames = getattr(progress, "frame", no_progress)
    return fit_map(method, matrix, metric, neighbours, start, progress, frames)


def as_layout(coords: Floats, _progress: Progress) -> Layout:
    if unplaced := int((~np.isfinite(coords).all(axis=1)).sum()):
        raise InputError(f"It has no place for {counted(unplaced, 'row')}.")
    return Layout(coords)


def score(
    matrix: Floats,
    metric: MetricName,
    neighbours: Graph | None,
    max_k: int,
    sample: int | None,
    layout: Layout,
    progress: Progress,
    part: tuple[int, int] = (0, 1),
) -> Fidelity:
    return score_several(matrix, metric, neighbours, max_k, sample, layout, progress, part=part)[0]


def joined_scores(*parts_then_progress: Any) -> Fidelity:
    return Fidelity.joined(parts_then_progress[:-1])


def score_several(
    matrix: Floats,
    metric: MetricName,
    neighbours: Graph | None,
    max_k: int,
    sample: int | None,
    *layouts_then_progress: Any,
    part: tuple[int, int] = (0, 1),
) -> list[Fidelity]:
    from mapcheck.compute.maps.fidelity.scoring import score_maps

    *layouts, progress = layouts_then_progress
    coords = [layout.coords for layout in layouts]
    return score_maps(Space.of(matrix, metric), neighbours, coords, max_k, progress, sample, part)


def pairs(
    matrix: Floats, metric: MetricName, labels: Ints, vary_components: bool, progress: Progress
) -> Pairs:
    from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs

    return judge_pairs(matrix, metric, labels, progress, vary_components)


def pair_kinds(matrix: Floats, metric: MetricName, labels: Ints, progress: Progress) -> PairKinds:
    from mapcheck.compute.evidence.boundary.all_pairs import kinds_of_pairs

    return PairKinds(np.array([*kinds_of_pairs(matrix, metric, labels, progress)], str))


def compare_neighbours(*given: Any) -> NeighbourScores:
    from mapcheck.compute.evidence.comparing.neighbour_scores import score_neighbours

    return score_neighbours(*given)


def compare_boundaries(*given: Any) -> NearBoundaries:
    from mapcheck.compute.evidence.comparing.near_boundaries import judge_near_pairs

    return judge_near_pairs(*given)
