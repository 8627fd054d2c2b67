"""The colour of each point."""

from collections.abc import Sequence
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.components.common.colouring import Colouring, colour_by_name, uncoloured
from mapcheck.components.common.controls import options
from mapcheck.components.common.theme import Theme
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.expression import expression_of, is_a_column_or_gene
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen, text_columns_of

_GENES_OFFERED = 30


def answer(request: PageRequest) -> Answer:
    dataset = request.reference.dataset
    colouring = request.computed(
        colouring_of, request.reference, request.view.colour, request.theme
    )
    colours = {"key": request.rows_key, "column": colouring.name, **colouring.paint()}
    if can_be_seen(dataset):
        colours["has"] = {
            "texts": bool(text_columns_of(dataset)),
            "pictures": bool(dataset.pictures),
        }
    return Answer({"colour-legend": colouring.legend()}, maps={"colours": colours})


def register(app: Dash, runtime: Runtime) -> None:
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


def colour_options(reference: Reference, chosen: str, genes: Sequence[str] = ()) -> list[Any]:
    kinds = (("annotation",), ("feature",), ("id", "ignored"))
    names = [*genes, *(name for roles in kinds for name in reference.having(*roles)), chosen]
    return options({"": "(none)", **{name: name for name in names if name}})


def colouring_of(reference: Reference, column: str | None, theme: Theme) -> Colouring:
    if not column or not is_a_column_or_gene(reference.dataset, column):
        return uncoloured(len(reference), theme)
    return colour_by_name(reference, column, theme)
