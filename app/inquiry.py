"""One reference's islands, as far as the workers have got with them."""

import json
import threading
from dataclasses import dataclass
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from mapcheck.app.view import Fits
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence.confounds import Explanation, carriers, explanations, factors_of
from mapcheck.compute.evidence.grouping import Grouping, grouping_by_column
from mapcheck.compute.maps.methods import PCA
from mapcheck.compute.maps.values import Layout
from mapcheck.compute.runtime.island_tasks import IslandTasks, plan_islands
from mapcheck.compute.runtime.runtime import Runtime
from mapcheck.compute.runtime.specs import ReferenceSpec
from mapcheck.compute.runtime.tasks import Task

BY_COLUMN, LASSOS = "column:", "lassos"
_KEPT = 32


@dataclass(frozen=True, eq=False)
class Inquiry:
    reference: Reference
    panel: str
    """The map that the groups are shown on."""
    layout_task: Task[Layout]
    layout: Layout | None = None
    grouping: Grouping | None = None
    tasks: IslandTasks | None = None
    explained: list[Explanation] | None = None
    problem: str = ""


class Inquiries:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._kept = cached(
            LRUCache[Any, Any](_KEPT), lambda key, _: key, condition=threading.Condition()
        )(lambda _, make: make())

    def into(self, fits: Fits, source: str, lassos: str) -> Inquiry:
        runtime, reference = self._runtime, self._runtime.reference(fits.reference)
        specs = fits.maps(reference)
        panel = source if source in specs else "umap"
        task = runtime.tasks(specs[panel]).layout
        if (layout := runtime.jobs.result(task)) is None:
            return Inquiry(reference, panel, task)
        key = fits.reference, task.key, source, lassos * (source == LASSOS)
        try:
            grouping = self._kept(key, lambda: self._grouping(fits, source, lassos, layout))
        except InputError as error:
            return Inquiry(reference, panel, task, layout, problem=str(error))
        method = specs["tsne" if panel == "tsne" else "umap"].method
        assert method and not isinstance(method, PCA)
        tasks, explained = plan_islands(reference, grouping, method), None
        if graph := runtime.jobs.result(tasks.graph):
            factors = self._kept(fits.reference, lambda: factors_of(reference))
            explained = self._kept(
                (key, 0), lambda: explanations(factors, grouping, graph.neighbours)
            )
        return Inquiry(reference, panel, task, layout, grouping, tasks, explained)

    def carriers(self, spec: ReferenceSpec, column: str) -> list[str]:
        found: list[str] = self._kept(
            (spec, column), lambda: carriers(self._runtime.reference(spec), column)
        )
        return found

    def remedy(self, fits: Fits, remedy: str) -> tuple[Fits, dict[str, Any]]:
        """The view without a batch, and the choices that make it: "centre:site" or "drop:site"."""
        how, _, column = remedy.partition(":")
        choices = fits.reference.choices
        if column not in self._runtime.reference(fits.reference).dataset.table:
            raise InputError(f"There is no column {quoted(column)}.")
        changes: dict[str, Any] = {"batch": column}
        if how == "drop":
            dropped = dict.fromkeys(self.carriers(fits.reference, column), "annotation")
            changes = {"roles": {**choices.roles, **dropped}}
        spec = ReferenceSpec(dataset=fits.reference.dataset, choices=choices.but(**changes))
        return fits.model_copy(update={"reference": spec}), changes

    def _grouping(self, fits: Fits, source: str, lassos: str, layout: Layout) -> Grouping:
        reference = self._runtime.reference(fits.reference)
        if source.startswith(BY_COLUMN):
            return grouping_by_column(reference, source.removeprefix(BY_COLUMN))
        if source != LASSOS:
            return Grouping.on_map(layout.coords)
        stored = self._runtime.workspace.selection
        members = {
            name: np.flatnonzero(
                np.isin(reference.positions, stored(fits.reference.dataset, saved))
            )
            for name, saved in lassos_in(lassos).items()
        }
        return Grouping.of_lassos(members, len(reference))


def lassos_in(text: str) -> dict[str, str]:
    """Names, with the ids of their stored selections."""
    try:
        return {str(name): str(saved) for name, saved in json.loads(text or "{}").items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The lassos in this link are damaged. Draw them again.") from None
