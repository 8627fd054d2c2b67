"""The colour of each point, and the callbacks that put each map together in the browser."""

from dataclasses import replace
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.components.common.colouring import Colouring, colour_by_name, uncoloured
from mapcheck.components.common.paint import packed, paint
from mapcheck.components.common.theme import Theme, theme_named
from mapcheck.components.maps.map_panel import all_panels
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.reference import Reference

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
        colouring = runtime.jobs.computed(colouring_of, reference, column, theme_named(theme))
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

    app.clientside_callback(
        ClientsideFunction("dots", "repaint"), Input("colours", "data"), Input("selection", "data")
    )
    stores = ("opened", "colours", "penalties", "measures", "lines", "selection", "zoom")
    for name in (*all_panels(), "islands", "study"):
        app.clientside_callback(
            ClientsideFunction("maps", "draw"),
            Output(f"map-{name}", "figure"),
            Input(f"points-{name}", "data"),
            *(Input(store, "data") for store in stores),
        )


def colouring_of(reference: Reference, column: str | None, theme: Theme) -> Colouring:
    if not column or column not in reference.dataset.table:
        return uncoloured(len(reference), theme)
    return colour_by_name(reference, column, theme)
