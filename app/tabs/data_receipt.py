"""Callbacks of the Data tab. Its edits go to the shell, which opens the new reference."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output
from dash.exceptions import PreventUpdate

from mapcheck.app.polling.scene import Json
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.stored_datasets import listing
from mapcheck.components.data.column_table import column_table
from mapcheck.components.data.reference_form import reference_form
from mapcheck.components.data.stored_list import stored_list
from mapcheck.components.page.reference_summary import notes
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.limits import quota
from mapcheck.compute.studies.specs import ReferenceSpec


def register(app: Dash, runtime: Runtime, cards: Cards) -> None:
    @app.callback(
        Output("data-trees", "data"),
        Input("opened", "data"),
        Input("refused", "data"),
        Input("tab", "value"),
        Input("column-filter", "value"),
    )
    def fill(opened: Json | None, refused: float | None, tab: str, wanted: str | None) -> Any:
        if not opened or tab != "data":
            raise PreventUpdate
        reference = runtime.reference(ReferenceSpec(**opened["reference"]))
        stored = stored_list(listing(cards), runtime.workspace.bytes_used(), quota())
        trees = {
            "reference-form": [reference_form(reference), stored],
            "data-notes": notes(reference),
            "receipt": column_table(reference, wanted or ""),
        }
        # With the time of a refusal, so that the same tree is drawn again and undoes the edit.
        return {"trees": trees, "refused": refused}

    app.clientside_callback(ClientsideFunction("data", "render"), Input("data-trees", "data"))
    app.clientside_callback(
        ClientsideFunction("data", "settle"), Input("opened", "data"), Input("refused", "data")
    )
