"""The route that polls go to."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from dash import ClientsideFunction, Dash, Input
from flask import Response, request

from mapcheck.app.polling.protocol import Poll
from mapcheck.app.polling.replies import Replier, in_plain_words
from mapcheck.app.polling.wire import as_response
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import in_link, open_view
from mapcheck.app.state.selection import as_selection
from mapcheck.app.state.url_state import rows_key
from mapcheck.app.tabs.claims.card_runs import CardRuns
from mapcheck.app.tabs.page_parts import parts_of
from mapcheck.compute.errors import as_input_error


def register(app: Dash, runtime: Runtime, runs: CardRuns, opening: Mapping[str, str]) -> None:
    replier = Replier(runtime, partial(parts_of, runs=runs))

    def with_view(given: Any) -> Any:
        """A poll may give a link in place of a view and a selection."""
        if not (isinstance(given, dict) and isinstance(given.get("link"), str)):
            return given
        opened = open_view(runtime, in_link(given["link"], opening))
        key = rows_key(opened.view.reference, opened.reference)
        selection = as_selection(opened.selected, key, len(opened.reference))
        return given | {"view": opened.view, "selection": selection}

    @app.server.post(f"{app.config.url_base_pathname}_poll")  # type: ignore[untyped-decorator]
    def poll() -> Response:
        try:
            with as_input_error():
                asked = Poll.model_validate(with_view(request.get_json(silent=True)))
            return as_response(replier.reply(asked), asked.held)
        except Exception as error:
            return as_response({"problem": in_plain_words(error)}, None)

    app.clientside_callback(
        ClientsideFunction("polling", "ask"),
        *(Input(store, "data") for store in ("view", "theme", "selection")),
    )
