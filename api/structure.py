"""What shape has the data, and what does each map do to it?

Each result has a plain `summary`, and a `caveat` on what it does not show.
"""

from __future__ import annotations

from numpy.typing import ArrayLike

from mapcheck._arguments import AnyMap, Data, Map, as_map, as_maps, as_reference, as_rows
from mapcheck.compute.evidence import findings
from mapcheck.compute.evidence.explain.outcomes import ends_in_time, times_of
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.registry import method_from
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.studies import geometry, shape

__all__ = ["affinities", "components", "density", "distances", "topology", "trajectory"]


def intrinsic_dimension(data: Data, metric: str | None = None) -> findings.Dimension:
    """Estimate how many dimensions the data fills.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    metric : str, optional
        By default that of the data.

    Returns
    -------
    Dimension
        With `estimate`, its 95% `interval`, `enough_rows`, `levels_off`, and `curves` over `k`.

    References
    ----------
    Levina and Bickel (2004). Maximum likelihood estimation of intrinsic dimension.

    Examples
    --------
    >>> mapcheck.intrinsic_dimension(data).estimate
    """
    return LocalRunner().run(shape.intrinsic_dimension(as_reference(data, metric)))


def distances(data: Data, *maps: AnyMap) -> findings.Distances:
    """Compare distances in the data with those on maps.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    *maps : str, Map or coordinates
        A method's name, "own", a map from `project`, or an array. By default PCA, t-SNE and UMAP.
        Results are by name: that of the method, or "own". A second of one name is "umap 2".

    Returns
    -------
    Distances
        With `shepard` diagrams, Spearman's `correlation`, and `components` of the k-NN graph.
        `between_islands` and `island_correlation` are for the islands of the last map.

    Examples
    --------
    >>> mapcheck.structure.distances(data, "pca", my_coords).correlation
    """
    reference, runner = as_reference(data), LocalRunner()
    planned = as_maps(reference, maps)
    islands = find_islands(runner.result(planned[-1][1].layout).coords)
    return runner.run(geometry.global_distances(reference, planned, islands))


def density(data: Data, *maps: AnyMap) -> findings.Densities:
    """Compare each row's local density in the data with that on maps.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    *maps : str, Map or coordinates
        A method's name, "own", a map from `project`, or an array. By default PCA, t-SNE and UMAP.
        Results are by name: that of the method, or "own". A second of one name is "umap 2".

    Returns
    -------
    Densities
        With Spearman's `correlation`, and each row's percentile `in_data` and `on_map`.

    Examples
    --------
    >>> mapcheck.structure.density(data, "umap").correlation["umap"]
    """
    reference = as_reference(data)
    return LocalRunner().run(geometry.densities(reference, as_maps(reference, maps)))


def components(
    data: Data, shown: tuple[int, int] = (1, 2), *, outcome: str | None = None
) -> findings.Components:
    """Open up the PCA: its scree, loadings and reconstruction errors.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    shown : (int, int), default (1, 2)
        The two components to draw, counted from 1.
    outcome : str, optional
        A column. It warns if a small component follows that best.

    Returns
    -------
    Components
        With `variances`, `shares`, `loadings`, `coords`, `reconstruction_error`, `carried` and
        `warning`.

    Examples
    --------
    >>> mapcheck.structure.components(data, outcome="diagnosis").warning
    """
    return LocalRunner().run(geometry.components(as_reference(data), shown, outcome))


def affinities(
    data: Data,
    map: AnyMap = "umap",
    *,
    row: int | None = None,
    perplexity: float | None = None,
    n_neighbors: int | None = None,
) -> findings.Affinities:
    """Find the edges of UMAP's graph that a map tears, and the weights from one row.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    map : str, Map or coordinates, default "umap"
        The map to measure the edges on.
    row : int, optional
        A position, from 0, whose t-SNE probabilities and UMAP memberships are wanted.
    perplexity, n_neighbors : optional
        By default those of the map, or else of the method.

    Returns
    -------
    Affinities
        With `edges`, and `row` if one was given.

    Examples
    --------
    >>> mapcheck.structure.affinities(data, "tsne").edges.torn
    """
    reference, used = as_reference(data), map.parameters if isinstance(map, Map) else {}
    sizes = {"perplexity": perplexity, "n_neighbors": n_neighbors}
    sizes = {name: used.get(name) if size is None else size for name, size in sizes.items()}
    tsne, umap = (method_from(method.name, len(reference), sizes) for method in (TSNE, UMAP))
    assert isinstance(tsne, TSNE) and isinstance(umap, UMAP)
    place = None if row is None else int(as_rows([row], "row", len(reference))[0])
    spec, tasks = as_map(reference, map)
    given = reference, tsne, umap, spec.label_in_sentence, tasks.layout, place
    return LocalRunner().run(geometry.affinity_graphs(*given))


def topology(data: Data, map: AnyMap | None = None) -> findings.Topology:
    """Count the components, loops and branch points that persist over scales and samples.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    map : str, Map or coordinates, optional
        A map to count them on too.

    Returns
    -------
    Topology
        `data` and `map` each have `components`, `loops`, `recurrence` and `branch_points`.

    Examples
    --------
    >>> mapcheck.structure.topology(data).data.loops
    """
    reference = as_reference(data)
    if map is None:
        return LocalRunner().run(shape.persistent_features(reference, "", None))
    spec, tasks = as_map(reference, map)
    return LocalRunner().run(shape.persistent_features(reference, spec.label, tasks.whole))


def trajectory(
    data: Data,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    *,
    time: str | None = None,
) -> findings.Trajectory:
    """Order the rows between two ends, by geodesic distance on the neighbour graph.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    start, end : rows, optional
        Positions or masks. One that is not given is the place farthest from the other.
    time : str, optional
        A column to compare the order with. If no end is given, its earliest and latest rows are.

    Returns
    -------
    Trajectory
        With `order` (from 0 to 1), `on_the_way`, `path`, `is_connected`, `stability`, `agreement`,
        `direction` and `warning`.

    Examples
    --------
    >>> mapcheck.structure.trajectory(data, time="day").agreement
    """
    reference = as_reference(data)
    first, last = (
        None if rows is None else as_rows(rows, name, len(reference))
        for name, rows in (("start", start), ("end", end))
    )
    if time and first is None and last is None:
        first, last = ends_in_time(times_of(reference, time))
    return LocalRunner().run(shape.trajectory(reference, first, last, time))
