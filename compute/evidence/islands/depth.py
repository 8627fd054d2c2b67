"""Whether groups of rows of counts follow their totals, as those made by sequencing depth do."""

import numpy as np
import pandas as pd

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.external_variables import share_explained
from mapcheck.compute.evidence.islands.grouping import Grouping

# What scanpy and Seurat call them.
_TOTALS = {"total counts", "n counts", "ncount rna", "n umi", "numi", "library size"}
# Of the variance of the logs. Below the ratio, the totals hardly differ.
_FOLLOWS, _LEAST_RATIO = 0.5, 1.25


def on_row_totals(reference: Reference, grouping: Grouping) -> str:
    table = reference.dataset.table
    named = (name for name in reference.annotations if phrase_of(name) in _TOTALS)
    column = reference.dataset.about.totals or next(named, None)
    if column is None or table[column].dtype.kind not in "iuf":
        return ""
    totals = table[column].to_numpy(float)[reference.positions]
    known = (grouping.labels >= 0) & (totals > 0) & np.isfinite(totals)
    totals, labels = totals[known], grouping.labels[known]
    if share_explained(np.log(totals), labels) < _FOLLOWS:
        return ""
    medians = pd.Series(totals).groupby(labels).median().sort_values()
    low, high = (f"{medians[n]:,.7g} in {grouping.names[n]}" for n in medians.index[[0, -1]])
    if medians.iloc[-1] < _LEAST_RATIO * medians.iloc[0]:
        return ""
    return (
        f"The {grouping.noun}s follow the row totals (a median of {low}, and {high}), so they may "
        "show depth and not kind."
    )
