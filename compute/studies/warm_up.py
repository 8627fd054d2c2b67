"""Compile every kernel ahead of its first use: python -m mapcheck.compute.studies.warm_up"""

from typing import Any

import numpy as np

from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.jobs.study import LocalRunner
from mapcheck.compute.maps.registry import method_for
from mapcheck.compute.neighbours.space import METRICS
from mapcheck.compute.studies.map_tasks import plan_map

# Small and large maps have routines of their own.
_FEW_ROWS, _MANY_ROWS = 100, 1100


def warm() -> None:
    points, runner = np.random.default_rng(0).normal(size=(_MANY_ROWS, 5)), LocalRunner()

    def fit(rows: int, name: str, metric: str = "euclidean", **parameters: Any) -> None:
        reference = build_reference(load_dataset(points[:rows], metric=metric))
        runner.result(plan_map(reference, method_for(name, rows, **parameters)).fidelity)

    for rows in (_FEW_ROWS, _MANY_ROWS):
        fit(rows, "tsne")
        fit(rows, "umap")
    fit(_FEW_ROWS, "umap", init="library")
    fit(_FEW_ROWS, "umap", densmap=True)
    for metric in METRICS:
        fit(_FEW_ROWS, "pca", metric)


if __name__ == "__main__":
    warm()
