"""`mapcheck.load`. Its keywords, and their part of its docstring, come from `LoadOptions`."""

from __future__ import annotations

import inspect
import textwrap
from typing import Any

from mapcheck._progress import new_stage
from mapcheck._results.loaded import Reference
from mapcheck.compute.data.load_options import OPTIONS, Form, LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.sources import Source

_TYPES: dict[Form, str] = {
    "text": "str",
    "number": "int",
    "switch": "bool",
    "yes or no": "bool",
    "names": "str or list of str",
    "pairs": "dict",
}


def load(source: Source, **options: Any) -> Reference:
    """Open a table, and build its reference space.

    The reference space is the matrix and the metric that decide who is whose neighbour. Every
    score and verdict is relative to it.

    Parameters
    ----------
    source : path, DataFrame, AnnData, Arrow or Polars table, or array
        A bare array is taken as the reference space as it stands. With `embed`, a list of texts
        will do.
    {options}

    Returns
    -------
    Reference
        With `matrix`, `ids`, `positions` (of the rows in use, from 0), `features`, `annotations`,
        `scale`, `metric`, `shares` and `embedded`. Its `warnings` say what was skipped, filled or
        left out.

    Raises
    ------
    InputError
        If the source cannot be read, or an option does not fit it.

    Examples
    --------
    >>> data = mapcheck.load("table.csv", scale="robust", exclude=["outcome"])
    >>> cells = mapcheck.load("cells.h5ad", map=["obsm/X_umap", "obsm/X_tsne"])
    >>> reviews = mapcheck.load("reviews.csv", embed="text")
    """
    if unknown := sorted(options.keys() - OPTIONS.keys()):
        raise TypeError(f"load() got an unexpected keyword argument {unknown[0]!r}")
    stage = new_stage()
    dataset = load_dataset(source, LoadOptions.of(**options), stage)
    return Reference._from(build_reference(dataset, stage=stage))


def _declare_options() -> None:
    signature, defaults = inspect.signature(load), LoadOptions()
    keywords = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=getattr(defaults, name))
        for name in OPTIONS
    ]
    parameters = [signature.parameters["source"], *keywords]
    load.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    entries = (
        f"{name} : {_TYPES[one.form]}, "
        f"optional\n{textwrap.indent(textwrap.fill(one.help), '    ')}."
        for name, one in OPTIONS.items()
    )
    load.__doc__ = inspect.cleandoc(load.__doc__ or "").replace("{options}", "\n".join(entries))


_declare_options()
