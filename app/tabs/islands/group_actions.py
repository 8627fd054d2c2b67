"""What can be done with a group: rename it, and download its markers."""

import uuid

from dash import Dash, Input, Output, State

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.renaming import contents_of, rename
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.islands.island_evidence import groups_on_show
from mapcheck.app.tabs.maps.download import as_download, file_name
from mapcheck.app.tabs.maps.selection_details import selection_as_group
from mapcheck.compute.data.csv_export import markers_as_csv
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.grouping import Grouping

_CHANGED = "The groups have changed since. Try again."


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("names", "value", allow_duplicate=True),
        Input("renamed", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def give(asked: Json, view: Json) -> str:
        request = PageRequest.for_click(runtime, view)
        grouping = _groups(request, asked)
        rename(request, grouping, grouping.names.index(asked["group"]), str(asked["name"]))
        # The names are in the workspace. A new value only makes the page ask for them again.
        return uuid.uuid4().hex[:6]

    @app.callback(
        Output("download", "data", allow_duplicate=True),
        Input("markers-asked", "data"),
        State("selection", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(asked: Json, selection: Json | None, view: Json) -> Json:
        request = PageRequest.for_click(runtime, view, selection)
        if "group" in asked:
            grouping = _groups(request, asked)
            sides = [asked["group"], *filter(None, [asked.get("against")])]
            group, *against = (grouping.names.index(name) for name in sides)
        else:
            grouping, sides, group, against = selection_as_group(request), ["selection"], 0, []
        genes = contents_of(request, grouping).genes
        if not genes or not (found := genes.markers(group, against)):
            raise InputError("These rows have no markers.")
        text = markers_as_csv(found.genes, found.effects, found.means, found.shares)
        return as_download(text, file_name(request.reference, f"markers-{'-'.join(sides)}.csv"))


def _groups(request: PageRequest, asked: Json) -> Grouping:
    """`asked` has the size that the page showed, lest a slider have given its letter to another."""
    try:
        grouping = groups_on_show(request, request.view.islands)
    except NotYetError:
        raise InputError(_CHANGED) from None
    sizes = dict(zip(grouping.names, grouping.sizes.tolist(), strict=True))
    if sizes.get(asked["group"]) != asked["size"] or asked.get("against") not in (None, *sizes):
        raise InputError(_CHANGED)
    return grouping
