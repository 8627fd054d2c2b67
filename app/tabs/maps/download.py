"""The download of rows, with their coordinates, islands and errors."""

import re
from contextlib import suppress
from pathlib import PurePath

from dash import ClientsideFunction, Dash, Input, Output, State, set_props

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.downloads import Downloads
from mapcheck.app.state.renaming import with_names
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.islands.island_evidence import groups_on_show
from mapcheck.app.tabs.maps.scores import best_scores, k_on_show
from mapcheck.compute.data.csv_export import NOT_FEATURES, csv_in_parts, rows_as_table
from mapcheck.compute.data.own_maps import named_apart
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError


def register(app: Dash, runtime: Runtime) -> None:
    downloads = Downloads(app.server, app.config.url_base_pathname)
    app.clientside_callback(ClientsideFunction("downloads", "start"), Input("offered", "data"))

    @app.callback(
        Output("offered", "data"),
        Input("download-rows", "n_clicks"),
        State("selection", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(_clicks: int, selection: Json | None, view: Json) -> Json:
        request = PageRequest.for_click(runtime, view, selection)
        reference, rows, scores = request.reference, request.selected, best_scores(request)
        islands = None
        with suppress(NotYetError, InputError):
            islands = with_names(request, groups_on_show(request, request.view.islands)).as_columns
        layouts = {
            name: request.peek(request.tasks_of(request.maps[name]).whole) for name in scores
        }
        maps = {name: (layout.coords, scores[name]) for name, layout in layouts.items() if layout}
        apart = named_apart(list(request.maps.values()))
        names = {name: spec.name for name, spec in zip(request.maps, apart, strict=True)}
        table = rows_as_table(
            reference,
            list(reference.dataset.table.columns),
            {names[name]: found for name, found in maps.items()},
            k_on_show(request),
            rows if rows.size else slice(None),
            islands,
        )
        notice = NOT_FEATURES
        if unready := [spec.label for name, spec in request.maps.items() if name not in maps]:
            notice = f"Not scored yet, and so not in the download: {', '.join(unready)}."
        elif any(score.estimated for score in scores.values()):
            notice = "The scores are estimates, so only the sampled rows have errors listed."
        set_props("notice", {"children": notice})
        return downloads.offer(csv_in_parts(table), file_name(reference, "rows.csv"))


def as_download(csv: str, name: str) -> Json:
    # The mark tells Excel that the text is UTF-8.
    return {"content": "\ufeff" + csv, "filename": name, "type": "text/csv"}


def file_name(reference: Reference, ending: str) -> str:
    stem = re.sub(r"[^\w-]+", "-", PurePath(reference.dataset.about.name).stem)
    return stem + re.sub(r"[^\w.-]+", "-", f"-{ending}")
