"""Compile every kernel ahead of its first use: python -m mapcheck.compute.runtime.warming"""

from typing import Any

import numpy as np

from mapcheck.compute.data.building import build_reference
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.maps.methods import method_for
from mapcheck.compute.maps.space import METRICS
from mapcheck.compute.runtime.studies.study import Here
from mapcheck.compute.runtime.tasks import plan

# Small and large maps have routines of their own.
_FEW_ROWS, _MANY_ROWS = 100, 1100


def warm() -> None:
    points, here = np.random.default_rng(0).normal(size=(_MANY_ROWS, 5)), Here()

    def fit(rows: int, name: str, metric: str = "euclidean", **parameters: Any) -> None:
        reference = build_reference(load_dataset(points[:rows], metric=metric))
        here.result(plan(reference, method_for(name, rows, **parameters)).fidelity)

    for rows in (_FEW_ROWS, _MANY_ROWS):
        fit(rows, "tsne")
        fit(rows, "umap")
    fit(_FEW_ROWS, "umap", init="library")
    fit(_FEW_ROWS, "umap", densmap=True)
    for metric in METRICS:
        fit(_FEW_ROWS, "pca", metric)


if __name__ == "__main__":
    warm()
