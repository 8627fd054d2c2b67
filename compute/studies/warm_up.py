"""Compile every kernel ahead of its first use: python -m mapcheck.compute.studies.warm_up"""

from typing import Any

import numpy as np

from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.lazy_numba import allow_lazy_compilation
from mapcheck.compute.maps.parameters import Switch
from mapcheck.compute.maps.registry import METHODS, method_for
from mapcheck.compute.neighbours.metrics import METRICS
from mapcheck.compute.studies.island_study import plan_islands
from mapcheck.compute.studies.map_tasks import plan_map

# Small and large maps have routines of their own.
_FEW_ROWS, _MANY_ROWS = 100, 1100


def warm() -> None:
    allow_lazy_compilation()
    points, runner = np.random.default_rng(0).uniform(size=(_MANY_ROWS, 5)), LocalRunner()

    def fit(rows: int, name: str, metric: str = "euclidean", **parameters: Any) -> None:
        reference = build_reference(load_dataset(points[:rows], LoadOptions(metric=metric)))
        runner.result(plan_map(reference, method_for(name, rows, **parameters)).fidelity)

    for method in (method for method in METHODS.values() if method.is_installed()):
        fit(_FEW_ROWS, method.name)
        fit(_MANY_ROWS, method.name)
        for one in method.parameters():
            for value in one.control.labels if isinstance(one.control, Switch) else ():
                fit(_FEW_ROWS, method.name, **{one.name: value})
    for metric in (name for name, one in METRICS.items() if one.norm is not None):
        fit(_FEW_ROWS, "pca", metric)
    # The verdict above the maps: two groups that touch, and one that stands apart.
    points[:_FEW_ROWS] += 2
    reference, rows = build_reference(load_dataset(points)), np.arange(_MANY_ROWS)
    sides = np.where(rows < _FEW_ROWS, 0, 1 + (points[:, 0] > 0.5))
    grouping = Grouping.of_lassos({str(n): rows[sides == n] for n in range(3)}, _MANY_ROWS)
    runner.result(plan_islands(reference, grouping).pairs)


if __name__ == "__main__":
    warm()
