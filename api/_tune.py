"""`mapcheck.tune`."""

from __future__ import annotations

import html
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from mapcheck._arguments import Map, opened, per_row
from mapcheck._progress import new_runner
from mapcheck._result import Result, axes_for
from mapcheck.compute.data.preprocess.pipeline import build_reference, check_rows_differ
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.sources import Source
from mapcheck.compute.errors import InputError, joined, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.tuning.candidates import USUAL_METHODS, varied_in
from mapcheck.compute.evidence.tuning.clusterings import Clustering, finest_of
from mapcheck.compute.evidence.tuning.recommendation import Recommendation
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.neighbours.metrics import metric_named
from mapcheck.compute.studies.map_tasks import fit_task
from mapcheck.compute.studies.tuning_study import BUDGET, Columns, tuning

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Clusterings = str | Sequence[str | ArrayLike] | Mapping[str, ArrayLike] | pd.DataFrame | ArrayLike


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Result):
    summary: str
    caveat: str
    best: Map
    range: dict[str, tuple[float, float]]
    """For each parameter of the best, the lowest and the highest value that did as well."""
    code: str
    methods: str
    finest: str | None
    """The name of the finest clustering that the data supports, if there is one."""
    clusterings: list[Clustering]
    reference: Reference
    rows_searched: int
    complete: bool
    """Whether the search came to its end within the budget."""
    seconds: float
    _found: Recommendation

    def to_frame(self) -> pd.DataFrame:
        """Every setting that was tried, in that order. A blank count was not judged."""
        tried = self._found.tried
        frame = pd.DataFrame([one.record for one in tried])
        first = ["method", *dict.fromkeys(name for one in tried for name in varied_in(one.method))]
        frame = frame[[*first, *(name for name in frame if name not in first)]]
        whole = [name for name in ("n_neighbors", "torn", "hidden") if name in frame]
        return frame.astype(dict.fromkeys(whole, "Int64"))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the trade between local and global fidelity, with the default and the best."""
        from mapcheck.components.figures.trade_off import draw_trade_off

        ax = axes_for(ax)
        draw_trade_off(ax, self._found)
        return ax

    def _headline(self) -> str:
        return self.summary

    def _table(self) -> pd.DataFrame:
        marks = {"is_best": "best", "is_default": "default", "is_as_good": "as good"}
        lines = [
            {
                "": next(mark for name, mark in marks.items() if getattr(one, name)),
                "setting": one.label,
                "local": one.trial.scores.overlap,
                "global": one.trial.scores.geodesic,
                "islands": one.on_islands,
            }
            for one in sorted(self._found.tried, key=lambda one: (not one.is_best, one.is_default))
            if one.is_as_good or one.is_default
        ]
        return pd.DataFrame(lines)

    def _notes(self) -> list[str]:
        verdicts = (f"{one.name}: {one.verdict}; {one.why}." for one in self.clusterings)
        return [*verdicts, self.caveat]

    def _repr_html_(self) -> str:
        code = f'<pre style="white-space: pre-wrap">{html.escape(self.code)}</pre>'
        return f"{super()._repr_html_()}{code}"


def tune(
    data: Reference | Source,
    *,
    budget: float = BUDGET,
    methods: str | Sequence[str] | None = None,
    clusterings: Clusterings | None = None,
    seed: int = 0,
) -> Tuning:
    """Search methods and their parameters, and recommend one setting.

    The best keeps neighbours and the layout as a whole at least as well as the default UMAP, and
    its islands agree with the boundary test at least as well. The default stays unless another
    setting beats it by more than a change of seed does.

    Parameters
    ----------
    data : Reference, or anything that `load` takes
        Beyond 5,000 rows the search uses a random sample, and the best is then fitted on all.
    budget : float, default 60
        Seconds, not counting the reading of the data. One map is always fitted.
    methods : str or list of str, optional
        By default "umap" and "tsne". The default of UMAP, or else of the first, is the one to beat.
    clusterings : list of str, list of arrays, dict or DataFrame, optional
        Columns by name, or a label for each row. By default, any family of columns such as
        leiden_0.5 and leiden_1.0; an empty list tests none.
    seed : int, default 0
        Of the maps.

    Returns
    -------
    Tuning
        With a `summary` and a `caveat`. `best` is a Map, as `project` gives for the result's
        `reference`, and `range` has the values of its parameters that do as well. `code` is the
        line of umap-learn or openTSNE for it, and `methods` a paragraph for a paper. `finest`
        names the finest of the `clusterings` that the data supports, or is None. `to_frame()`
        lists every setting tried, and `plot()` draws them.

    Examples
    --------
    >>> tuned = mapcheck.tune("cells.h5ad", clusterings=["leiden_0.5", "leiden_1.0"])
    >>> tuned.best.method, tuned.best.parameters, tuned.finest
    >>> print(tuned.code)
    """
    return tuned(new_runner(), opened(data), budget, methods, clusterings, seed)


def tuned(
    runner: LocalRunner,
    reference: Reference,
    budget: float,
    methods: str | Sequence[str] | None,
    clusterings: Clusterings | None,
    seed: int,
) -> Tuning:
    columns, note = None, ""
    if clusterings is not None:
        reference, note = _without(reference, _columns(reference, clusterings))
        columns = _columns(reference, clusterings)
    check_rows_differ(reference.matrix)
    names = methods.split(",") if isinstance(methods, str) else methods
    study = tuning(reference, budget, USUAL_METHODS if names is None else names, columns, seed)
    for task in study.tasks:
        runner.in_stages(task)
    found = study.conclude(runner.result)
    assert found and found.coords is not None
    method, finest = found.best.method, finest_of(found.clusterings)
    fitted = found.coords.copy(), method.name, method.model_dump(), reference.metric
    best = Map(*fitted, None, found.neighbour_recall)
    if isinstance(method, PCA):
        explained = runner.result(fit_task(reference, method)).explained_variance
        metric = reference.metric if metric_named(reference.metric).norm is None else None
        best = replace(best, metric=metric, explained_variance=explained)
    return Tuning(
        summary=found.summary,
        caveat=found.caveat + note,
        best=best,
        range=found.range,
        code=found.code,
        methods=found.methods,
        finest=finest.name if finest else None,
        clusterings=found.clusterings,
        reference=reference,
        rows_searched=len(found.rows),
        complete=found.is_complete,
        seconds=found.seconds,
        _found=found,
    )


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
    elif has_rows and np.ndim(first := next(iter(given))) == 0:
        # One clustering's labels, unless they are the names of as many columns as there are rows.
        given = (
            given if first in reference.dataset.table and len({*given}) == len(given) else [given]
        )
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
    values = per_row(reference, np.asarray(given))
    if values.shape != (len(reference),):
        raise InputError(
            f"{quoted(name)} has the shape {values.shape}, but the data has {len(reference):,} "
            "rows. Give a label for each."
        )
    return pd.Series(values)


def _without(reference: Reference, clusterings: Columns) -> tuple[Reference, str]:
    """A clustering that is among the features would make its own boundaries."""
    names = [str(one.name) for one in clusterings.values() if one.name in reference.shares]
    if not names:
        return reference, ""
    roles = reference.choices.roles | dict.fromkeys(names, "annotation")
    rebuilt = build_reference(reference.dataset, reference.choices.but(roles=roles))
    return rebuilt, f" As clusterings, these were left out of the features: {joined(names)}."
