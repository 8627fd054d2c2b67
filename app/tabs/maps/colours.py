"""Callbacks of the Maps tab. None of them refits or resends coordinates."""

from dataclasses import replace
from typing import Any, get_args

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.scene import Json, Scene, colouring_of
from mapcheck.app.runtime import Runtime
from mapcheck.components.common.paint import packed, paint
from mapcheck.components.common.theme import PANELS, theme_named
from mapcheck.components.maps.curve_charts import MEASURES, curve_figure, curve_key
from mapcheck.components.maps.error_overlay import Overlay, PenaltyScale, RowMeasure
from mapcheck.components.maps.map_panel import score_cells
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.maps.fidelity.curves import Curves
from mapcheck.compute.storage.cache import key_of
from mapcheck.compute.studies.specs import ReferenceSpec

_HOVER_CHARACTERS = 80


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("colours", "data"),
        Output("colour-legend", "children"),
        Input("opened", "data"),
        Input("colour", "value"),
        Input("theme", "data"),
    )
    def colour(opened: Json | None, column: str, theme: str) -> tuple[Json, list[Any]]:
        if not opened:
            raise PreventUpdate
        reference = runtime.reference(ReferenceSpec(**opened["reference"]))
        colouring = colouring_of(reference, column, theme_named(theme))
        drawn, positions = reference.drawn, reference.positions[reference.drawn]
        ids = [reference.row_names[position] for position in positions]
        hover: Json = {"key": opened["key"], "ids": ids, "column": colouring.name}
        if not isinstance(drawn, slice):
            hover["drawn"] = packed(drawn, "u4")
        if colouring.name:
            values = as_text(reference.dataset.table[column].iloc[positions])
            hover["values"] = values.str.slice(0, _HOVER_CHARACTERS).tolist()
        if (on_top := replace(colouring, codes=colouring.codes[drawn]).on_top()) is not None:
            hover["worst"] = packed(on_top, "u4")
        return {**hover, **paint(colouring.codes[drawn], colouring.palette)}, colouring.legend()

    @app.callback(
        Output("penalties", "data"),
        Output("overlay-legend", "children"),
        Input("shown", "data"),
        Input("overlay", "value"),
        Input("k", "value"),
        Input("theme", "data"),
    )
    def overlay(shown: Json | None, kind: Overlay, k: int, theme: str) -> tuple[Any, list[Any]]:
        if kind == "none" or kind in get_args(RowMeasure):
            return None, []
        scene = Scene.of(runtime, shown)
        k = scene.within_curves(k)
        errors = {name: fidelity.row_errors(k) for name, fidelity in scene.scores.items()}
        scale = PenaltyScale.fitting(kind, errors.values(), theme_named(theme))
        drawn = np.arange(len(scene.reference))[scene.reference.drawn]
        maps = {scene.keys[name]: scale.painted(found, drawn) for name, found in errors.items()}
        fewest = min((f.rows_scored for f in scene.scores.values() if f.estimated), default=None)
        unscored = theme_named(theme).other
        return {"k": k, "maps": maps, "unscored": unscored}, scale.legend(k, fewest)

    @app.callback(
        *(Output(f"scores-{name}", "children") for name in PANELS),
        Output("variance", "children"),
        *(Output(f"curve-{measure}", "figure") for measure in MEASURES),
        Output("curve-key", "children"),
        Output("scores-shown", "data"),
        Input("shown", "data"),
        Input("k", "value"),
        Input("selection", "data"),
        Input("theme", "data"),
        State("scores-shown", "data"),
    )
    def scores(
        shown: Json | None, k: int, selection: Json | None, theme: str, before: str | None
    ) -> list[Any]:
        scene, colours = Scene.of(runtime, shown), theme_named(theme)
        k, rows = scene.within_curves(k), scene.selected(selection)
        # A map's arrival changes no score, and drawing the curves again would delay the map.
        scored = [(scene.keys[name], found.rows_scored) for name, found in scene.scores.items()]
        metric, has_pca = scene.reference.metric, "pca" in scene.layouts
        stamp = key_of(
            scene.rows_key, metric, [*scene.keys], scored, has_pca, k, rows.tolist(), theme
        )
        if stamp == before:
            raise PreventUpdate
        whole = {name: fidelity.whole for name, fidelity in scene.scores.items()}
        own = {name: f.curves(rows) for name, f in scene.scores.items() if f.covers(rows)}
        estimated = any(fidelity.estimated for fidelity in scene.scores.values())
        chance = Curves.by_chance(len(scene.reference), scene.max_k)
        pca = scene.layouts.get("pca")
        return [
            *(score_cells(scene.scores.get(name), k) for name in PANELS),
            f"Shows {pca.explained_variance:.0%} of the variance." if pca else "",
            *(curve_figure(measure, whole, own, chance, k, colours) for measure in MEASURES),
            curve_key(list(scene.keys), bool(own), estimated, colours),
            stamp,
        ]

    app.clientside_callback(
        ClientsideFunction("dots", "repaint"), Input("colours", "data"), Input("selection", "data")
    )
    stores = ("opened", "colours", "penalties", "measures", "lines", "selection", "zoom")
    for name in (*PANELS, "islands", "study"):
        app.clientside_callback(
            ClientsideFunction("maps", "draw"),
            Output(f"map-{name}", "figure"),
            Input(f"points-{name}", "data"),
            *(Input(store, "data") for store in stores),
        )
