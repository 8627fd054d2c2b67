"""The results that one page has on show."""

import re
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
from dash import set_props
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Fits, rows_key
from mapcheck.components.common.colouring import Colouring, colour_by, uncoloured
from mapcheck.components.common.theme import Theme
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.registry import Limits
from mapcheck.compute.studies.map_tasks import LARGEST_K

Json = dict[str, Any]
DELETED = "This dataset has been deleted. Open another."


@dataclass(frozen=True, eq=False)
class Scene:
    reference: Reference
    rows_key: str
    keys: dict[str, str]
    """Of every panel's map, ready or not."""
    layouts: dict[str, Layout]
    scores: dict[str, Fidelity]

    @classmethod
    def of(cls, runtime: Runtime, shown: Json | None) -> "Scene":
        if not shown:
            raise PreventUpdate
        fits = Fits(**shown["fits"])
        reference = runtime.reference(fits.reference)
        tasks = {name: runtime.tasks(spec) for name, spec in fits.maps(reference).items()}
        layouts = {name: runtime.jobs.result(tasks[name].layout) for name in shown["fitted"]}
        scores = {
            name: runtime.jobs.result(
                (step == "preview" and tasks[name].preview) or tasks[name].fidelity
            )
            for name, step in shown["scored"].items()
        }
        if None in (*layouts.values(), *scores.values()):
            # The cache has lost what the page has: compute it again.
            set_props("pending", {"data": {"again": True}})
        return cls(
            reference,
            rows_key(fits.reference, reference),
            {name: task.layout.key for name, task in tasks.items()},
            {name: layout for name, layout in layouts.items() if layout},
            {name: score for name, score in scores.items() if score and layouts[name]},
        )

    @property
    def max_k(self) -> int:
        return min(LARGEST_K, Limits(len(self.reference)).k)

    def within_curves(self, k: int) -> int:
        """The slider may already have the range of the next dataset."""
        return max(1, min(int(k), self.max_k))

    def selected(self, selection: Json | None) -> Ints:
        return selected_rows(selection, self.rows_key, len(self.reference))


def selected_rows(selection: Json | None, key: str, count: int) -> Ints:
    rows = np.array(selection["rows"] if selection and selection["key"] == key else [], np.int64)
    return np.unique(rows[(rows >= 0) & (rows < count)])


def file_name(reference: Reference, ending: str) -> str:
    return re.sub(r"[^\w-]+", "-", PurePath(reference.dataset.about.name).stem) + f"-{ending}"


def colouring_of(reference: Reference, column: str | None, theme: Theme) -> Colouring:
    table = reference.dataset.table
    if column not in table:
        return uncoloured(len(reference), theme)
    return colour_by(table[column].iloc[reference.positions], theme)
