"""The neighbour graph that the maps of one reference share."""

from mapcheck.compute.maps.neighbours import nearest
from mapcheck.compute.maps.progress import Progress, unheard
from mapcheck.compute.maps.sampling import is_large
from mapcheck.compute.maps.space import Space
from mapcheck.compute.maps.values import Graph


def neighbour_graph(space: Space, width: int, progress: Progress = unheard) -> Graph:
    if not is_large(len(space)):
        return nearest(space, width, progress)
    from mapcheck.compute.maps.approximate import nearly_nearest

    return nearly_nearest(space, width, progress)
