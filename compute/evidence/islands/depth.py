"""Whether groups of rows of counts follow their totals, as those made by sequencing depth do."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.external_variables import share_explained
from mapcheck.compute.evidence.islands.grouping import Grouping

# What scanpy and Seurat call them.
_TOTALS = {"total counts", "n counts", "ncount rna", "n umi", "numi", "library size"}
# Of the variance of the logs. Below the ratio, the totals hardly differ.
_FOLLOWS, _LEAST_RATIO = 0.5, 1.25


def on_row_totals(reference: Reference, grouping: Grouping) -> str:
    for what, of_every_row in _signs_of_depth(reference):
        depths = of_every_row[reference.positions]
        known = (grouping.labels >= 0) & (depths > 0) & np.isfinite(depths)
        depths, labels = depths[known], grouping.labels[known]
        if share_explained(np.log(depths), labels) < _FOLLOWS:
            continue
        medians = pd.Series(depths).groupby(labels).median().sort_values()
        low, high = (f"{medians[n]:,.7g} in {grouping.names[n]}" for n in medians.index[[0, -1]])
        if medians.iloc[-1] >= _LEAST_RATIO * medians.iloc[0]:
            return (
                f"The {grouping.noun}s follow {what} (a median of {low}, and {high}), so they may "
                "show depth and not kind."
            )
    return ""


def _signs_of_depth(reference: Reference) -> Iterator[tuple[str, Floats]]:
    """Values that are normalised already show depth only by their zeros."""
    dataset, table = reference.dataset, reference.dataset.table
    named = (name for name in reference.annotations if phrase_of(name) in _TOTALS)
    column = dataset.about.totals or next(named, None)
    if column is not None and table[column].dtype.kind in "iuf":
        totals = table[column].to_numpy(float)
        yield "the row totals", totals
        if np.nanmax(totals) >= _LEAST_RATIO * np.nanmin(totals):
            return
    names = [column.name for column in dataset.about.columns if column.role == "feature"]
    if names and dataset.about.measures in ("genes", "taxa"):
        vectors = dataset.vectors.get(names[0])
        values = vectors.values if vectors else table[names].to_numpy(float)
        detected = np.asarray((values != 0).sum(axis=1), float)
        yield f"the number of {dataset.about.measures} detected", detected
