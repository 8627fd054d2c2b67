"""The neighbour graph that the maps of one reference share."""

from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, no_progress
from mapcheck.compute.sampling import is_large


def neighbour_graph(space: Space, width: int, progress: Progress = no_progress) -> Graph:
    if not (is_large(len(space)) and space.has_norm):
        return nearest(space, width, progress)
    from mapcheck.compute.neighbours.approximate import approximate_nearest

    return approximate_nearest(space, width, progress)
