"""What one part of the page is drawn from."""

from functools import cached_property

from mapcheck.app.polling.task_request import TaskRequest
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.selection import selected_rows
from mapcheck.app.state.url_state import Json, View, rows_key
from mapcheck.components.common.theme import LIGHT, Theme
from mapcheck.compute.errors import as_input_error
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.studies.map_tasks import MapTasks, plan_map


class PageRequest(TaskRequest):
    def __init__(
        self,
        runtime: Runtime,
        view: View,
        theme: Theme = LIGHT,
        selection: Json | None = None,
        waits: bool = False,
    ) -> None:
        super().__init__(runtime, waits)
        self.view, self.theme = view, theme
        self.reference = runtime.reference(view.reference)
        self.rows_key = rows_key(view.reference, self.reference)
        self.selected = selected_rows(selection, self.rows_key, len(self.reference))
        self.search = str((selection or {}).get("search", ""))
        self.is_cancelled = False
        """Whether the user has stopped the study of the open tab."""
        self.dataset = view.reference.dataset
        """What its results are cached under, and deleted with."""

    @classmethod
    def for_click(
        cls, runtime: Runtime, view: Json, selection: Json | None = None
    ) -> "PageRequest":
        with as_input_error():
            return cls(runtime, View(**view), selection=selection, waits=True)

    @cached_property
    def maps(self) -> dict[str, MapSpec]:
        """Those that have a panel."""
        return self.view.shown_maps(self.reference)

    def map_named(self, name: str) -> MapSpec:
        return self.view.map_named(self.reference, name)

    def tasks_of(self, spec: MapSpec) -> MapTasks:
        return plan_map(self.reference, spec, self.runtime.exact, self.runtime.parts_of_scoring)

    def rerun_method(self, spec: MapSpec) -> NeighbourEmbedding:
        return self.view.rerun_method(spec, len(self.reference))
