"""Columns that only repeat a feature: in another unit, rounded, or cut into bands."""

from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.outcomes import column_of

_ROWS_COMPARED, _FEWEST_ROWS = 1000, 20
_FEWEST_DISTINCT = 20
# In standard deviations of the feature. True kinds lie further apart than the two sides of a cut.
_WIDEST_CUT, _SPACINGS_OF_A_CUT = 0.025, 12


def feature_behind(reference: Reference, name: str) -> str | None:
    own = column_of(reference, name).reset_index(drop=True).dropna()
    own = own.sample(min(len(own), _ROWS_COMPARED), random_state=0)
    table = reference.dataset.table.iloc[reference.positions[own.index]]
    for feature, values in table[reference.having("feature")].select_dtypes("number").items():
        known = values.notna().to_numpy()
        if known.sum() >= _FEWEST_ROWS and _follows(own[known], values.to_numpy(float)[known]):
            return str(feature)
    return None


def _follows(own: "pd.Series[Any]", feature: Floats) -> bool:
    codes, levels = pd.factorize(own, sort=True)
    if len(levels) >= _FEWEST_DISTINCT and own.dtype.kind in "iuf":
        orders = (codes[np.lexsort((codes, sign * feature))] for sign in (1, -1))
        is_fine = len(np.unique(feature)) >= len(levels)
        return is_fine and any((np.diff(order) >= 0).all() for order in orders)
    order = np.argsort(feature, kind="stable")
    cuts = np.diff(feature[order])[np.diff(codes[order]) != 0]
    is_banded = 0 < len(cuts) == len(levels) - 1 < _FEWEST_DISTINCT
    widest = max(_WIDEST_CUT, _SPACINGS_OF_A_CUT / len(feature)) * feature.std()
    return is_banded and bool(0 < np.median(cuts) < widest)
