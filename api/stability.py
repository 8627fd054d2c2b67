"""Does a map hold up under other settings, and does it show more than noise would?

Each result has a plain `summary`, and a `caveat` on what it does not show.
"""

from __future__ import annotations

from typing import Any

from numpy.typing import ArrayLike

from mapcheck._arguments import Data, Map, as_method, as_reference, as_rows, one_of
from mapcheck._results import stability_results as results
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.stability.null_models import NULLS
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.studies import nulls as null_studies
from mapcheck.compute.studies import reduction as reduction_studies
from mapcheck.compute.studies import sweeps
from mapcheck.compute.studies.variants import variable_in

__all__ = ["atlas", "instability", "line_up", "nulls", "reduction", "surface"]


def atlas(
    data: Data, method: str | Map, vary: str, *, even_by: str | None = None, **parameters: Any
) -> results.Atlas:
    """Fit small maps that differ in one thing.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    method : str or Map
        "tsne", "umap" or "pacmap"; or a map from `project`, which stands for its parameters.
    vary : str
        A numeric parameter of the method, "seed", "metric", "scaling" or "subsample".
    even_by : str, optional
        A column whose values get equal shares of further subsamples.
    **parameters
        Of the method, as for `project`.

    Returns
    -------
    Atlas
        Each of its `maps` has `label`, `rows`, `coords`, `trustworthiness`, `continuity`, `islands`
        and `agreement` (the Jaccard overlap of neighbours with the unvaried map).

    Examples
    --------
    >>> mapcheck.stability.atlas(data, "tsne", "perplexity").summary
    """
    reference = as_reference(data)
    fitted = as_method(reference, method, **parameters)
    varied = one_of("vary", vary, list(variable_in(fitted)))
    column = str(column_of(reference, even_by).name) if even_by else None
    study = sweeps.atlas(reference, fitted, varied, DEFAULT_K, column)
    return results.Atlas._run(reference, study, "Fitting the maps")


def surface(
    data: Data,
    method: str | Map,
    of: str | ArrayLike = "neighbours",
    *,
    across: str = "seed",
    **parameters: Any,
) -> results.Surface:
    """Measure how something fares over five scales, by seed, metric or sample.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    method : str or Map
        "tsne", "umap" or "pacmap"; or a map from `project`, which stands for its parameters.
    of : "neighbours", "partition" or rows
        Each row's nearest, the split into islands, or whether some rows come back as an island.
    across : {"seed", "metric", "sample"}
        What varies along the columns.
    **parameters
        Of the method, as for `project`.

    Returns
    -------
    Surface
        With `values` (`scales` by `columns`), `means`, `threshold` and `sensitive_to`.

    Examples
    --------
    >>> mapcheck.stability.surface(data, "umap", "partition").sensitive_to
    """
    reference = as_reference(data)
    words: tuple[sweeps.Measure, ...] = ("neighbours", "partition")
    measure = one_of("of", of, words) if isinstance(of, str) else as_rows(of, "of", len(reference))
    fitted, columns = (
        as_method(reference, method, **parameters),
        one_of("across", across, sweeps.ACROSS),
    )
    study = sweeps.surface(reference, fitted, columns, measure)
    return results.Surface._run(reference, study, "Fitting the maps")


def instability(data: Data, method: str | Map, **parameters: Any) -> results.PerRow:
    """Measure how much each row's neighbours on the map change in twelve reruns.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    method : str or Map
        "tsne", "umap" or "pacmap"; or a map from `project`, which stands for its parameters.
    **parameters
        Of the method, as for `project`.

    Returns
    -------
    PerRow
        Its `values`, by the method's name, run from 0 (the same neighbours) to 1 (all new).

    Examples
    --------
    >>> mapcheck.stability.instability(data, "umap").values["umap"]
    """
    reference = as_reference(data)
    fitted = as_method(reference, method, **parameters)
    study = sweeps.instability(reference, {fitted.name: fitted})
    return results.PerRow._run(reference, study, "Rerunning the map")


def nulls(data: Data, method: str | Map, **parameters: Any) -> results.Nulls:
    """Compare the real map with maps of three null models, which have no groups.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    method : str or Map
        "tsne", "umap" or "pacmap"; or a map from `project`, which stands for its parameters.
    **parameters
        Of the method, as for `project`.

    Returns
    -------
    Nulls
        `real` and each of `nulls` have `name`, `meaning`, `coords`, `islands`, `masses` (groups
        that are shown to be distinct), `silhouettes` and `is_beaten`.

    Examples
    --------
    >>> [null.is_beaten for null in mapcheck.stability.nulls(data, "tsne").nulls]
    """
    reference = as_reference(data)
    study = null_studies.nulls(reference, as_method(reference, method, **parameters))
    return results.Nulls._run(reference, study, "Fitting the null models")


def line_up(
    data: Data, method: str | Map, null: str = "copula", *, turn: int = 0, **parameters: Any
) -> results.LineUp:
    """Hide the real map among nine of a null model, for someone to pick out.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    method : str or Map
        "tsne", "umap" or "pacmap"; or a map from `project`, which stands for its parameters.
    null : {"copula", "gaussian", "shuffled"}
        The null model.
    turn : int, default 0
        Each number gives a new line-up.
    **parameters
        Of the method, as for `project`.

    Returns
    -------
    LineUp
        With ten `maps`, and the place of the `real` one, from 0.

    References
    ----------
    Buja et al. (2009). Statistical inference for exploratory data analysis and model diagnostics.

    Examples
    --------
    >>> mapcheck.stability.line_up(data, "umap").maps
    """
    reference = as_reference(data)
    if not isinstance(turn, int) or turn < 0:
        raise InputError(f"turn is {quoted(turn)}, but it should be a whole number from 0.")
    fitted = as_method(reference, method, **parameters)
    study = null_studies.line_up(reference, fitted, one_of("null", null, NULLS), turn)
    return results.LineUp._run(reference, study, "Fitting the line-up")


def reduction(data: Data, outcome: str, *methods: str | Map) -> results.Reduction:
    """Cross-validate predictions of a column from all features, from components and from maps.

    Parameters
    ----------
    data : Reference or array of shape (n_rows, n_features)
        The reference space.
    outcome : str
        The column to predict. If it is a feature, it is taken out.
    *methods : str or Map
        The maps to try. One that cannot place new rows is `left_out`.

    Returns
    -------
    Reduction
        With `score` (its name), `chance` and `models`. `features`, and each entry of `components`
        and `maps`, holds folds by models.

    Examples
    --------
    >>> mapcheck.stability.reduction(data, "species", "umap").summary
    """
    reference = as_reference(data)
    fitted = {one.name: one for one in (as_method(reference, method) for method in methods)}
    study = reduction_studies.reduction(reference, fitted, outcome)
    return results.Reduction._run(reference, study, "Cross-validating")
