"""Callbacks of the Data tab. Its edits go to the shell, which opens the new reference."""

from typing import Any

from dash import ClientsideFunction, Dash, Input, Output
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.stored_datasets import listing
from mapcheck.app.state.url_state import Json
from mapcheck.components.data.column_table import column_table
from mapcheck.components.data.embedding_card import embedding_card
from mapcheck.components.data.reference_form import reference_form
from mapcheck.components.data.stored_list import stored_list
from mapcheck.components.page.reference_summary import notes
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.columns.suggestions import suggest_scaling
from mapcheck.compute.data.embedding.embeddable import embeddable
from mapcheck.compute.data.embedding.embedded import Medium
from mapcheck.compute.data.embedding.model_files import DEFAULT_MODELS, has_extra, is_downloaded
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.size_limits import quota


def register(app: Dash, runtime: Runtime, cards: Cards) -> None:
    @app.callback(
        Output("data-trees", "data"),
        Input("opened", "data"),
        Input("answered", "data"),
        Input("tab", "value"),
        Input("column-filter", "value"),
    )
    def fill(opened: Json | None, answered: float | None, tab: str, wanted: str | None) -> Any:
        if not opened or tab != "data":
            raise PreventUpdate
        reference = runtime.reference(ReferenceSpec(**opened["reference"]))
        advice = runtime.jobs.computed(_scaling_advice, reference)
        stored = stored_list(listing(cards), runtime.workspace.bytes_used(), quota())
        trees = {
            "reference-form": [reference_form(reference, advice), stored],
            "data-notes": [embedding_card(reference, _downloaded(reference)), *notes(reference)],
            "receipt": column_table(reference, wanted or ""),
        }
        # With the edit's stamp, so that the same tree is drawn again and undoes a refused one.
        return {"trees": trees, "answered": answered}

    app.clientside_callback(ClientsideFunction("data", "render"), Input("data-trees", "data"))


def _downloaded(reference: Reference) -> list[Medium] | None:
    """Of the default models that it could use."""
    if not has_extra():
        return None
    media = set(embeddable(reference.dataset).values())
    media |= {reference.embedded.medium} if reference.embedded else set()
    return [medium for medium in media if is_downloaded(DEFAULT_MODELS[medium])]


def _scaling_advice(reference: Reference) -> str:
    if (recipe := reference.recipe) and "scale" in recipe.on:
        return f"The recipe has the features {SCALE_LABELS[recipe.on['scale']]}."
    features = [column for column in reference.columns if column.role == "feature"]
    scale, _, why = suggest_scaling(reference.dataset, features)
    return f"We suggest {SCALE_LABELS[scale]}: {why}."
