"""Views that are saved with a note each, to step through in a meeting."""

from dash import ClientsideFunction, Dash, Input, Output, State, set_props

from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.compute.errors import InputError

_MOST_VIEWS = 100
_LONGEST = {"link": 20_000, "note": 1000}


def register(app: Dash, runtime: Runtime) -> None:
    @app.callback(Output("deck-views", "data"), Input("deck", "value"))
    def load(name: str | None) -> list[dict[str, str]] | None:
        try:
            return runtime.workspace.deck(name) if name else []
        except InputError:
            set_props("deck", {"value": ""})
            set_props("notice", {"children": "The saved views of this link are not here."})
            return None

    @app.callback(
        Output("deck", "value", allow_duplicate=True),
        Input("deck-edited", "data"),
        prevent_initial_call=True,
    )
    def save(edit: Json) -> str:
        if len(edit["views"]) > _MOST_VIEWS:
            raise InputError(f"The limit is {_MOST_VIEWS} saved views. Remove one first.")
        views = [{n: str(view[n])[:most] for n, most in _LONGEST.items()} for view in edit["views"]]
        return runtime.workspace.save_deck(views) if views else ""

    app.clientside_callback(
        ClientsideFunction("page", "render"),
        Input("furniture-tree", "data"),
        State("furniture", "id"),
    )
    app.clientside_callback(ClientsideFunction("present", "take"), Input("deck-views", "data"))
