"""Selections that the user has named."""

import json

import numpy as np
from dash import Dash, Input, Output, State

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.selection import selected_rows
from mapcheck.app.state.url_state import Json
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.choices import ReferenceSpec
from mapcheck.compute.errors import InputError, quoted

LASSOS = "lassos"
BY_COLUMN = "column:"
_LONGEST_NAME = 40


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(
        Output("lassos", "value", allow_duplicate=True),
        Output("islands", "value", allow_duplicate=True),
        Output("lasso-name", "value"),
        Input("name-lasso", "n_clicks"),
        Input("lasso-name", "n_submit"),
        State("lasso-name", "value"),
        State("lassos", "value"),
        State("selection", "data"),
        State("opened", "data"),
        prevent_initial_call=True,
    )
    def name_lasso(
        _clicks: int, _submits: int, name: str | None, held: str, selection: Json, opened: Json
    ) -> tuple[str, str, str]:
        spec = ReferenceSpec(**opened["reference"])
        reference, lassos = runtime.reference(spec), lassos_in(held)
        rows = selected_rows(selection, opened["key"], len(reference))
        if len(rows) < 2:
            raise InputError("Drag around some points on any map first, and then name them.")
        unused = (f"Lasso {n}" for n in range(1, len(lassos) + 2) if f"Lasso {n}" not in lassos)
        name = " ".join((name or "").split())[:_LONGEST_NAME] or next(unused)
        saved = runtime.workspace.save_selection(spec.dataset, reference.positions[rows])
        if lassos.setdefault(name, saved) != saved:
            raise InputError(
                f"There is already a lasso called {quoted(name)}. Give this one another name, or "
                "remove that one first."
            )
        return json.dumps(lassos, ensure_ascii=False, separators=(",", ":")), LASSOS, ""


def lassos_in(text: str) -> dict[str, str]:
    """Names, with the ids of their stored selections."""
    try:
        return {str(name): str(saved) for name, saved in json.loads(text or "{}").items()}
    except (ValueError, AttributeError, RecursionError):
        raise InputError("The lassos in this link are damaged. Draw them again.") from None


def stored_rows(runtime: Runtime, spec: ReferenceSpec, saved: str) -> Ints:
    """Those rows of a stored selection that are in use."""
    positions = runtime.workspace.selection(spec.dataset, saved)
    return np.flatnonzero(np.isin(runtime.reference(spec).positions, positions))
