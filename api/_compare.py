"""`mapcheck.compare`."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import pandas as pd

from mapcheck._arguments import Map
from mapcheck._progress import new_runner
from mapcheck._results.comparison_result import Comparison
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset, opening_with
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.data.spaces.matched_spaces import UNNAMED, match_rows
from mapcheck.compute.data.spaces.row_keys import index_levels
from mapcheck.compute.data.spaces.space_names import features_among, unscaled
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.studies.compare_study import ComparePlan


def compare(
    a: Reference | Source,
    b: Reference | Source,
    labels: Any = None,
    *,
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
        id column) where both have one, and else by position.
    labels : str, array or Series, optional
        What the spaces should tell apart: a column of either, or a value for each row. A Series is
        matched by its index where there are ids. Amounts are cut into four ranges.
    batch : str, array, Series or False, optional
        What they should not tell apart. By default, a column that is named like a batch.
    names : two str, optional
        By default "a" and "b".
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
    >>> before, after = mapcheck.load("table.csv"), mapcheck.load("table.csv", batch="site")
    >>> mapcheck.compare(before, after, "diagnosis").batch_mixing
    """
    called = UNNAMED if names is None else names
    if isinstance(called, str) or not hasattr(called, "__len__") or len(called) != 2:
        raise InputError(f"names is {quoted(names)}, but it should be two names, one for each.")
    try:
        k = None if k is None else operator.index(k)
    except TypeError:
        raise InputError(f"k is {quoted(k)}, but it should be a whole number.") from None
    named = [getattr(one, "name", one) for one in (labels, batch)]
    columns = [name for name in named if isinstance(name, str)]
    levels = [index_levels(one.index) if isinstance(one, pd.DataFrame) else 0 for one in (a, b)]
    first = _opened(a, b, columns, levels[0])
    second = _opened(b, a, columns, levels[1])
    one, other = map(str, called)
    matched = match_rows(first, second, (one, other), levels)
    plan = ComparePlan.of(matched, labels, None if batch is True else batch, k, is_alone=True)
    return Comparison.of(plan, new_runner(), (a, b))


def _opened(given: Any, other: Any, aside: list[str], levels: int) -> Reference:
    """The label, the batch and the index are no part of the space."""
    if isinstance(given, Reference):
        return given
    dataset = load_dataset(given.coords if isinstance(given, Map) else given)
    if excluded := features_among(dataset, [*aside, *dataset.table.columns[:levels]]):
        dataset = opening_with(dataset, LoadOptions.of(exclude=excluded))
    return build_reference(dataset if _was_loaded_alike(dataset, other) else unscaled(dataset))


def _was_loaded_alike(dataset: Dataset, other: Any) -> bool:
    """Beside `load(table, batch=...)`, the same table must differ only by that choice."""
    return isinstance(other, Reference) and other.dataset.table.equals(dataset.table)
