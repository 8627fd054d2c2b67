"""The neighbour graph that the maps of one reference share."""

from mapcheck.compute.neighbours.exact import nearest
from mapcheck.compute.neighbours.graph import Graph
from mapcheck.compute.neighbours.space import Space
from mapcheck.compute.progress import Progress, unheard
from mapcheck.compute.sampling import is_large


def neighbour_graph(space: Space, width: int, progress: Progress = unheard) -> Graph:
    if not is_large(len(space)):
        return nearest(space, width, progress)
    from mapcheck.compute.neighbours.approximate import nearly_nearest

    return nearly_nearest(space, width, progress)
