"""The colour of each point, and the callbacks that put each map together in the browser."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.components.common.colouring import Colouring, colour_by_name, uncoloured
from mapcheck.components.common.controls import options
from mapcheck.components.common.paint import packed, paint
from mapcheck.components.common.theme import Theme, theme_named
from mapcheck.components.maps.map_panel import all_panels
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.columns.cells import as_text
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.expression import expression_of, genes_with, is_a_column_or_gene
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen, text_columns_of

_HOVER_CHARACTERS = 80
_GENES_OFFERED = 30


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
            hover["values"] = _values_in_words(reference.dataset, column, positions)
        if can_be_seen(dataset := reference.dataset):
            has = {"texts": bool(text_columns_of(dataset)), "pictures": bool(dataset.pictures)}
            hover |= {"has": has, "positions": packed(positions, "u4")}
        if (on_top := replace(colouring, codes=colouring.codes[drawn]).on_top()) is not None:
            hover["worst"] = packed(on_top, "u4")
        return {**hover, **paint(colouring.codes[drawn], colouring.palette)}, colouring.legend()

    @app.callback(
        Output("colour", "options", allow_duplicate=True),
        Input("colour", "search_value"),
        State("colour", "value"),
        State("opened", "data"),
        prevent_initial_call=True,
    )
    def search_genes(typed: str | None, chosen: str, opened: Json) -> list[Any]:
        """Thirty thousand names are too many to send, so those that match are sent as one types."""
        reference = runtime.reference(ReferenceSpec(**opened["reference"]))
        if not typed or not (genes := expression_of(reference.dataset)):
            raise PreventUpdate
        return colour_options(reference, chosen, genes.matching(typed, _GENES_OFFERED))

    app.clientside_callback(ClientsideFunction("tags", "share"), Input("tags-data", "data"))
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


def colour_options(reference: Reference, chosen: str, genes: Sequence[str] = ()) -> list[Any]:
    kinds = (("annotation",), ("feature",), ("id", "ignored"))
    names = [*genes, *(name for roles in kinds for name in reference.having(*roles)), chosen]
    return options({"": "(none)", **{name: name for name in names if name}})


def _values_in_words(dataset: Dataset, name: str, positions: Ints) -> list[str]:
    if name not in dataset.table and (genes := genes_with(dataset, name)):
        return [f"{level:.3g}" for level in genes.of_one(name)[positions]]
    return as_text(dataset.table[name].iloc[positions]).str.slice(0, _HOVER_CHARACTERS).tolist()


def colouring_of(reference: Reference, column: str | None, theme: Theme) -> Colouring:
    if not column or not is_a_column_or_gene(reference.dataset, column):
        return uncoloured(len(reference), theme)
    return colour_by_name(reference, column, theme)
