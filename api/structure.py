"""What shape has the data, and what does each map do to it?

Each result has a plain `summary`, and a `caveat` on what it does not show.
"""

from __future__ import annotations

from numpy.typing import ArrayLike

from mapcheck._arguments import AnyMap, Data, Map, as_map, as_maps, as_reference, as_rows
from mapcheck._progress import new_runner
from mapcheck._results import structure_results as results
from mapcheck._rows import Rows
from mapcheck.compute.evidence.explain.outcomes import ends_in_time, times_of
from mapcheck.compute.evidence.islands.detect import find_islands
from mapcheck.compute.maps.registry import method_from
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.studies import geometry, shape

__all__ = ["affinities", "components", "density", "distances", "topology", "trajectory"]


def intrinsic_dimension(data: Data, metric: str | None = None) -> results.Dimension:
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
    reference = as_reference(data, metric)
    study = shape.intrinsic_dimension(reference)
    return results.Dimension._run(reference, study, "Measuring the dimension")


def distances(data: Data, *maps: AnyMap) -> results.Distances:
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
    reference, runner = as_reference(data), new_runner()
    planned = as_maps(reference, maps)
    islands = find_islands(runner.in_stages(planned[-1][1].layout).coords)
    study = geometry.global_distances(reference, planned, islands)
    return results.Distances._from(
        runner.run(study, "Comparing distances"), _rows=Rows.of(reference)
    )


def density(data: Data, *maps: AnyMap) -> results.Densities:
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
    study = geometry.densities(reference, as_maps(reference, maps))
    return results.Densities._run(reference, study, "Comparing densities")


def components(
    data: Data, shown: tuple[int, int] = (1, 2), *, outcome: str | None = None
) -> results.Components:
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
    reference = as_reference(data)
    study = geometry.components(reference, shown, outcome)
    return results.Components._run(reference, study, "Finding the components")


def affinities(
    data: Data,
    map: AnyMap = "umap",
    *,
    row: int | None = None,
    perplexity: float | None = None,
    n_neighbors: int | None = None,
) -> results.Affinities:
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
    study = geometry.affinity_graphs(*given)
    return results.Affinities._run(reference, study, "Measuring the edges")


def topology(data: Data, map: AnyMap | None = None) -> results.Topology:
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
    label, layout = "", None
    if map is not None:
        spec, tasks = as_map(reference, map)
        label, layout = spec.label, tasks.whole
    study = shape.persistent_features(reference, label, layout)
    return results.Topology._run(reference, study, "Counting loops and branches")


def trajectory(
    data: Data,
    start: ArrayLike | None = None,
    end: ArrayLike | None = None,
    *,
    time: str | None = None,
) -> results.Trajectory:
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
    study = shape.trajectory(reference, first, last, time)
    return results.Trajectory._run(reference, study, "Ordering the rows")
