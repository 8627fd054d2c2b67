"""`mapcheck.compare`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import pandas as pd

from mapcheck._additions import indexed_like
from mapcheck._arguments import Map, as_k
from mapcheck._progress import new_stage
from mapcheck._results.comparison_result import Comparison
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.data.spaces.matched_spaces import UNNAMED, match_rows
from mapcheck.compute.data.spaces.row_keys import index_levels
from mapcheck.compute.data.spaces.space_names import PRESENT
from mapcheck.compute.data.spaces.spelt_spaces import SpaceSource
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.progress import Stage
from mapcheck.compute.studies.compare_study import ComparePlan


def compare(
    a: Reference | Source,
    b: Reference | Source,
    labels: Any = None,
    *,
    data: Source | None = None,
    batch: Any = None,
    names: Sequence[str] | None = None,
    k: int | None = None,
) -> Comparison:
    """Compare two spaces of the same rows: two models, two sets of choices, or before and after.

    Everything is measured in the spaces themselves. Trustworthiness rates a drawing, not an
    embedding, so it plays no part.

    Parameters
    ----------
    a, b : array, DataFrame, AnnData, path or Reference
        Of any widths, each with its own metric. Numbers are taken as they stand: use `load` to
        choose a scaling, a metric or a layer. Rows are matched by id (an index, `obs_names` or an
        id column) where both have one, and else by position. With `data`, they are names.
    labels : str, array or Series, optional
        What the spaces should tell apart: a column of either, or a value for each row. A Series is
        matched by its index where there are ids. Amounts are cut into four ranges.
    data : AnnData, DataFrame or path, optional
        Which holds both spaces. Then `a` and `b` each name a key of `obsm`, a layer, a column of
        vectors, the stem of numbered columns or "features", followed by any options of `load`,
        as in "X_pca+batch=donor".
    batch : str, array, Series or False, optional
        What they should not tell apart. By default, a column that is named like a batch.
    names : two str, optional
        By default "a" and "b", or their names in `data`.
    k : int, optional
        How many nearest rows count as neighbours. By default 15, or fewer if the rows are few.

    Returns
    -------
    Comparison
        With a `summary`, a `caveat` and `notes`. `overlap` is the share of neighbours that are the
        same in both; see also `overlap_by_row` and `overlap_by_group`. `accuracy` and
        `batch_mixing` are by the space's name. `difference` is b's accuracy less a's, `interval`
        its paired 95% interval, and `better` a name, or None if they cannot be told apart. It also
        has `groups`, `boundaries`, `moved`, `neighbours` and `maps`.

    Raises
    ------
    InputError
        If the rows cannot be matched. The message gives both counts.

    Examples
    --------
    >>> result = mapcheck.compare(minilm, mpnet, topics, names=["MiniLM", "MPNet"])
    >>> result.better, result.accuracy
    >>> mapcheck.compare("X_pca", "X_harmony", "cell_type", data=adata, batch="donor")
    >>> before, after = mapcheck.load("table.csv"), mapcheck.load("table.csv", batch="site")
    >>> mapcheck.compare(before, after, "diagnosis").batch_mixing
    """
    if data is not None and not (isinstance(a, str) and isinstance(b, str)):
        raise InputError("With data=, the two spaces should be names of spaces in it.")
    if data is None and isinstance(b, str) and b in getattr(a, "obsm", ()):
        raise InputError("To compare two keys of obsm, write compare(KEY, KEY, data=adata).")
    usual = UNNAMED if data is None else (a, b if b != a else f"{b} (2)")
    called = usual if names is None else names
    if isinstance(called, str) or not hasattr(called, "__len__") or len(called) != 2:
        raise InputError(f"names is {quoted(names)}, but it should be two names, one for each.")
    named = [getattr(one, "name", one) for one in (labels, batch)]
    columns = [name for name in named if isinstance(name, str)]
    stage = new_stage()
    if data is None:
        levels = [index_levels(one.index) if isinstance(one, pd.DataFrame) else 0 for one in (a, b)]
        first = _opened(a, b, columns, levels[0], stage)
        second = _opened(b, a, columns, levels[1], stage)
        if not (first.having("id") or second.having("id")) and second.dataset.index is None:
            first = indexed_like(first, labels, batch)
    elif isinstance(data, Reference):
        raise InputError("data is one space already. Give what was loaded, or two results of load.")
    else:
        source, levels = SpaceSource(data, {}, stage), [0, 0]
        first, second = (source.reference(str(one), columns, as_it_stands=False) for one in (a, b))
    one, other = map(str, called)
    matched = match_rows(first, second, (one, other), levels)
    batch, k = None if batch is True else batch, as_k(k, len(matched))
    plan = ComparePlan.of(matched, labels, batch, k, is_alone=True)
    return Comparison.of(plan, LocalRunner(stage))


def _opened(given: Any, other: Any, aside: list[str], levels: int, stage: Stage) -> Reference:
    """The label, the batch and the index are no part of the space."""
    if isinstance(given, Reference):
        return given
    source = SpaceSource(given.coords if isinstance(given, Map) else given, {}, stage)
    table = source.dataset.table
    # Beside `load(table, batch=...)`, the same table must differ only by that choice.
    was_loaded = isinstance(other, Reference) and other.dataset.table.equals(table)
    return source.reference(PRESENT, [*aside, *table.columns[:levels]], not was_loaded)
