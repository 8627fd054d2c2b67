"""The Structure tab's evidence. Each result has a plain `summary` and a `caveat`.

A map is a method's name, a map that `project` gave, or coordinates.
"""

from numpy.typing import ArrayLike

from mapcheck._arguments import Data, as_layout, as_layouts, as_method, as_reference, as_rows
from mapcheck._maps import Map
from mapcheck.compute.evidence import findings
from mapcheck.compute.evidence.explain.outcomes import ends_in_time, times_of
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.jobs.study import LocalRunner
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.studies import geometry, shape

__all__ = ["affinities", "components", "density", "distances", "topology", "trajectory"]

AnyMap = str | Map | ArrayLike


def intrinsic_dimension(data: Data, metric: str | None = None) -> findings.Dimension:
    """How many dimensions the data fills: `estimate`, with its `interval`."""
    return LocalRunner().run(shape.intrinsic_dimension(as_reference(data, metric)))


def distances(data: Data, *maps: AnyMap) -> findings.Distances:
    """What maps, by default all three, do to distances. The islands are those of the last."""
    reference, runner = as_reference(data), LocalRunner()
    layouts = as_layouts(reference, maps)
    islands = find_islands(runner.result([*layouts.values()][-1]).coords)
    return runner.run(geometry.global_distances(reference, layouts, islands))


def density(data: Data, *maps: AnyMap) -> findings.Densities:
    """What maps, by default all three, do to each row's density."""
    reference = as_reference(data)
    return LocalRunner().run(geometry.densities(reference, as_layouts(reference, maps)))


def components(
    data: Data, shown: tuple[int, int] = (1, 2), *, outcome: str | None = None
) -> findings.Components:
    """Scree, loadings and reconstruction errors. Warns if a small one carries `outcome`."""
    return LocalRunner().run(geometry.components(as_reference(data), shown, outcome))


def affinities(
    data: Data,
    map: AnyMap = "umap",
    *,
    row: int | None = None,
    perplexity: float | None = None,
    n_neighbors: int | None = None,
) -> findings.Affinities:
    """The edges of UMAP's graph that a map tears, and what t-SNE and UMAP saw from one row."""
    reference, used = as_reference(data), map.parameters if isinstance(map, Map) else {}
    given = {"tsne": ("perplexity", perplexity), "umap": ("n_neighbors", n_neighbors)}
    sizes = {
        method: {name: used.get(name) if size is None else size}
        for method, (name, size) in given.items()
    }
    tsne, umap = (
        as_method(reference, m, **{} if None in s.values() else s) for m, s in sizes.items()
    )
    assert isinstance(tsne, TSNE)
    assert isinstance(umap, UMAP)
    place = None if row is None else int(as_rows([row], "row", len(reference))[0])
    return LocalRunner().run(
        geometry.affinity_graphs(reference, tsne, umap, *as_layout(reference, map), place)
    )


def topology(data: Data, map: AnyMap | None = None) -> findings.Topology:
    """Components, loops and branch points that persist: in the data, and on any map given."""
    reference = as_reference(data)
    name, layout = ("", None) if map is None else as_layout(reference, map)
    return LocalRunner().run(shape.persistent_features(reference, name, layout))


def trajectory(
    data: Data,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    *,
    time: str | None = None,
) -> findings.Trajectory:
    """The rows in order from `start` to `end`. One that is not given is the farthest place.

    With neither, a `time` gives them: its earliest and its latest rows.
    """
    reference = as_reference(data)
    first, last = (
        None if rows is None else as_rows(rows, name, len(reference))
        for name, rows in (("start", start), ("end", end))
    )
    if time and first is None and last is None:
        first, last = ends_in_time(times_of(reference, time))
    return LocalRunner().run(shape.trajectory(reference, first, last, time))
