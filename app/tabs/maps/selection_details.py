"""Callbacks of the selection: describe it, keep it, search for it, download it."""

from functools import lru_cache
from typing import Any

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State, no_update, set_props
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.scene import Json, Scene, colouring_of, file_name, selected_rows
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Fits
from mapcheck.app.tabs.islands.island_evidence import IslandEvidence
from mapcheck.components.common.contrast_panel import contrast_panel
from mapcheck.components.common.map_figure import neighbour_traces
from mapcheck.components.common.theme import PANELS, theme_named
from mapcheck.components.maps import selection_panel
from mapcheck.compute.data.csv_export import NOT_FEATURES, rows_as_csv
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_search import find_rows
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.contrast import Contrast, contrast
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood
from mapcheck.compute.studies.specs import ReferenceSpec


def register(app: Dash, runtime: Runtime) -> None:
    # A selection outlasts many a slider's move. Only the last is kept, as it holds a reference.
    @lru_cache(1)
    def differences(reference: Reference, rows: bytes) -> Contrast:
        return contrast(reference, np.frombuffer(rows, np.int64))

    @app.callback(
        Output("selection-tree", "data"),
        Output("lines", "data"),
        Output("download-rows", "children"),
        Output("clear-selection", "disabled"),
        Input("shown", "data"),
        Input("selection", "data"),
        Input("k", "value"),
        Input("colour", "value"),
        Input("theme", "data"),
    )
    def describe(
        shown: Json | None, selection: Json | None, k: int, column: str, theme: str
    ) -> tuple[list[Any], Json | None, str, bool]:
        scene, colours = Scene.of(runtime, shown), theme_named(theme)
        reference, k, rows = scene.reference, scene.within_curves(k), scene.selected(selection)
        if not rows.size:
            recalls = [r for layout in scene.layouts.values() if (r := layout.neighbour_recall)]
            body = selection_panel.overview(reference, scene.scores, k, recalls)
            return body, None, "Download all rows", True
        colouring = colouring_of(reference, column, colours)
        if rows.size > 1:
            pens = colours.kinds["missing"], colours.other
            apart = contrast_panel(differences(reference, rows.tobytes()), pens, "the rest")
            body = selection_panel.group(reference, rows, scene.scores, k, colouring, apart)
            return body, None, f"Download {rows.size:,} rows", False
        coords = {name: layout.coords for name, layout in scene.layouts.items()}
        around = Neighbourhood.of(reference.space, coords, int(rows[0]), k)
        lines = {
            "row": around.row,
            "maps": {
                scene.keys[n]: neighbour_traces(around, n, c, colours) for n, c in coords.items()
            },
        }
        return (
            selection_panel.one_row(reference, around, colouring),
            lines,
            "Download this row",
            False,
        )

    app.clientside_callback(
        ClientsideFunction("page", "render"),
        Input("selection-tree", "data"),
        State("selection-body", "id"),
    )

    @app.callback(
        Output("selection-link", "data"), Input("selection", "data"), State("opened", "data")
    )
    def keep(selection: Json | None, opened: Json | None) -> Json:
        if not opened:
            raise PreventUpdate
        spec = ReferenceSpec(**opened["reference"])
        reference = runtime.reference(spec)
        positions = reference.positions[selected_rows(selection, opened["key"], len(reference))]
        link: Json = {"row": int(positions[0]) + 1} if positions.size == 1 else {}
        if positions.size > 1:
            link = {"selection": runtime.workspace.save_selection(spec.dataset, positions)}
        return {"key": opened["key"], "link": link}

    @app.callback(
        Output("selection", "data", allow_duplicate=True),
        Output("search-answer", "children"),
        Input("search", "n_submit"),
        State("search", "value"),
        State("opened", "data"),
        prevent_initial_call=True,
    )
    def search(_submits: int, text: str | None, opened: Json) -> tuple[Any, str]:
        if not text or not text.strip():
            return no_update, ""
        try:
            rows, how = find_rows(runtime.reference(ReferenceSpec(**opened["reference"])), text)
        except InputError as error:
            return no_update, str(error)
        return {"key": opened["key"], "rows": rows.tolist()}, f"Found {how}."

    @app.callback(
        Output("download", "data"),
        Input("download-rows", "n_clicks"),
        State("shown", "data"),
        State("selection", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download(_clicks: int, shown: Json | None, selection: Json | None, view: Json) -> Json:
        scene, request = Scene.of(runtime, shown), PageRequest.once(runtime, view)
        grouping = IslandEvidence.into(
            request, Fits(**(shown or view)["fits"]), request.view.islands
        ).grouping
        reference, rows = scene.reference, scene.selected(selection)
        maps = {name: (scene.layouts[name].coords, score) for name, score in scene.scores.items()}
        text = rows_as_csv(
            reference,
            list(reference.dataset.table.columns),
            maps,
            scene.within_curves(request.view.k),
            rows if rows.size else slice(None),
            grouping.of_each_row if grouping else (),
        )
        set_props("notice", {"children": NOT_FEATURES})
        if unready := [PANELS[name] for name in scene.keys if name not in maps]:
            lacking = f"The download has no {' or '.join(unready)} columns: not ready yet."
            set_props("notice", {"children": lacking})
        elif any(score.estimated for score in scene.scores.values()):
            lacking = "The scores are estimates, so only the sampled rows have errors listed."
            set_props("notice", {"children": lacking})
        name = file_name(reference, "rows.csv")
        # The mark tells Excel that the text is UTF-8.
        return {"content": "\ufeff" + text, "filename": name, "type": "text/csv"}
