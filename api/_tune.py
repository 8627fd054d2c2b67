"""`mapcheck.tune`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._additions import as_annotations, opened_for
from mapcheck._arguments import per_row
from mapcheck._progress import new_runner
from mapcheck._results import loaded
from mapcheck._results.tuning_result import Tuning
from mapcheck._rows import Rows
from mapcheck.compute.data.preprocess.pipeline import check_rows_differ
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.errors import InputError, joined, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.tuning.candidates import USUAL_METHODS
from mapcheck.compute.studies.tuning_study import BUDGET, Columns, tuning

Clusterings = str | Sequence[str | ArrayLike] | Mapping[str, ArrayLike] | pd.DataFrame | ArrayLike


def tune(
    data: Reference | Source,
    *,
    budget: float = BUDGET,
    methods: str | Sequence[str] | None = None,
    clusterings: Clusterings | None = None,
    seed: int = 0,
    **options: Any,
) -> Tuning:
    """Search methods and their parameters, and recommend one setting.

    The best keeps neighbours and the layout as a whole at least as well as the default UMAP, and
    its islands agree with the boundary test at least as well. The default stays unless another
    setting beats it by more than a change of seed does.

    Parameters
    ----------
    data : AnnData, DataFrame, array, path, or the result of `load`
        Beyond 5,000 rows the search uses a random sample, and checks its choice on more rows.
    budget : float, default 60
        Seconds, not counting the reading of the data. One map is always fitted.
    methods : str or list of str, optional
        By default "umap" and "tsne". The default of UMAP, or else of the first, is the one to beat.
    clusterings : list of str, list of arrays, dict or DataFrame, optional
        Columns by name, or a label for each row. By default, any family of columns such as
        leiden_0.5 and leiden_1.0; an empty list tests none.
    seed : int, default 0
        Of the maps.
    **options
        Of `load`, such as `features`, `scale` and `metric`.

    Returns
    -------
    Tuning
        With a `summary` and a `caveat`. `best` is the setting, which `project` and `audit` take
        with the result's `data`, and `range` has the values of its parameters that do as well.
        `code` makes that map with umap-learn or openTSNE, and `methods` is a paragraph for a
        paper. `finest` names the finest of the `clusterings` that the data supports, or is None.
        `to_frame()` lists every setting tried, and `plot()` draws them.

    Examples
    --------
    >>> tuned = mapcheck.tune(adata, clusterings=["leiden_0.5", "leiden_1.0"])
    >>> print(tuned.best, tuned.finest, tuned.code)
    >>> mapcheck.audit(tuned.data, tuned.best, groups=tuned.finest)
    """
    reference, columns, note = opened_for(data, None, None, options), None, ""
    if clusterings is not None:
        reference, note = _without(reference, _columns(reference, clusterings))
        columns = _columns(reference, clusterings)
    check_rows_differ(reference.matrix)
    names = methods.split(",") if isinstance(methods, str) else methods
    study = tuning(reference, budget, USUAL_METHODS if names is None else names, columns, seed)
    runner = new_runner()
    runner.in_stages(study.tasks[-1])
    found = study.conclude(runner.result)
    assert found
    return Tuning(loaded.Reference._from(reference), found, note)


def _columns(reference: Reference, given: Any) -> Columns:
    if isinstance(given, Mapping | pd.DataFrame):
        return {str(name): _column(reference, str(name), given[name]) for name in given}
    if isinstance(given, str):
        given = [given] if given in reference.dataset.table else given.split(",")
    if not hasattr(given, "__len__"):
        raise InputError(f"clusterings is {quoted(given)}. Give a list of columns, or of labels.")
    has_rows = len(given) in (len(reference), len(reference.dataset.table))
    if isinstance(given, np.ndarray) and given.ndim == 2 and has_rows:
        given = given.T
    elif len(given) and np.ndim(first := next(iter(given))) == 0:
        are_names = isinstance(first, str) and len({*given}) == len(given)
        given = given if are_names else [given]
    found: dict[str, pd.Series[Any]] = {}
    for number, one in enumerate(given, 1):
        name = one.strip() if isinstance(one, str) else getattr(one, "name", None)
        if name is None or (name in found and not isinstance(one, str)):
            name = f"clustering {number}"
        found[str(name)] = _column(reference, str(name), one)
    return found


def _column(reference: Reference, name: str, given: Any) -> pd.Series[Any]:
    if isinstance(given, str):
        return column_of(reference, given.strip())
    values = per_row(reference, np.asarray(Rows.of(reference).in_order(given, quoted(name))))
    if values.shape != (len(reference),):
        raise InputError(
            f"{quoted(name)} has the shape {values.shape}, but the data has {len(reference):,} "
            "rows. Give a label for each."
        )
    return pd.Series(values, name=getattr(given, "name", None))


def _without(reference: Reference, clusterings: Columns) -> tuple[Reference, str]:
    """With none of them among its features, and a note if any was."""
    names = [
        one.name
        for one in clusterings.values()
        if isinstance(one.name, str) and one.name in reference.shares
    ]
    if not names:
        return reference, ""
    note = f" As clusterings, these were left out of the features: {joined(names)}."
    return as_annotations(reference, names), note
