"""The selected rows: keeping them for a link, and finding them by a search."""

import base64
from functools import lru_cache

import numpy as np
from dash import ClientsideFunction, Dash, Input, Output, State
from dash.exceptions import PreventUpdate

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.data.expression import may_have_genes
from mapcheck.compute.data.row_search import find_rows
from mapcheck.compute.errors import InputError

_MOST_LISTED = 1000


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("selection-link", "data"), Input("selection", "data"), State("opened", "data")
    )
    def keep(selection: Json | None, opened: Json | None) -> Json:
        if not opened:
            raise PreventUpdate
        spec = ReferenceSpec(**opened["reference"])
        reference = runtime.reference(spec)
        positions = reference.positions[selected_rows(selection, opened["key"], len(reference))]
        runtime.last_selection = spec.dataset, positions
        link: Json = {"row": int(positions[0]) + 1} if positions.size == 1 else {}
        if positions.size > 1:
            link = {"selection": runtime.workspace.save_selection(spec.dataset, positions)}
        return {"key": opened["key"], "link": link}

    @app.callback(
        Output("found", "data"),
        Input("search", "n_submit"),
        State("search", "value"),
        State("opened", "data"),
        prevent_initial_call=True,
    )
    def search(_submits: int, text: str | None, opened: Json) -> Json:
        if not text or not text.strip():
            return {"search": text, "answer": ""}
        reference = runtime.reference(ReferenceSpec(**opened["reference"]))
        try:
            rows, how = find_rows(reference, text)
        except InputError as error:
            hint = (
                " For a gene, type its name in Colour." if may_have_genes(reference.dataset) else ""
            )
            return {"search": text, "answer": f"{error}{hint}"}
        selection = as_selection(rows, opened["key"], len(reference)) | {"search": text[:1000]}
        return {"search": text, "answer": f"Found {how}.", "selection": selection}

    app.clientside_callback(ClientsideFunction("selection", "takeFound"), Input("found", "data"))

    app.clientside_callback(
        ClientsideFunction("selection", "follow"),
        Input("opened", "data"),
        Input("selection", "data"),
    )


def as_selection(rows: Ints, key: str, count: int) -> Json:
    """As assets/selection.js has it."""
    if len(rows) <= _MOST_LISTED:
        return {"key": key, "rows": rows.tolist()}
    mask = np.zeros(count, bool)
    mask[rows] = True
    bits = np.packbits(mask, bitorder="little").tobytes()
    return {"key": key, "bits": base64.b64encode(bits).decode()}


def selected_rows(selection: Json | None, key: str, count: int) -> Ints:
    if not selection or selection["key"] != key:
        return np.empty(0, np.int64)
    if selection.get("bits"):
        return _rows_in(selection["bits"], count)
    rows = np.array(selection.get("rows", []), np.int64)
    return np.unique(rows[(rows >= 0) & (rows < count)])


@lru_cache(4)
def _rows_in(bits: str, count: int) -> Ints:
    try:
        packed = np.frombuffer(base64.b64decode(bits), np.uint8)
    except ValueError:
        raise InputError("The selection is damaged. Make it again.") from None
    return np.flatnonzero(np.unpackbits(packed, count=count, bitorder="little").view(bool))
