"""The route that polls go to."""

from functools import partial

from dash import ClientsideFunction, Dash, Input
from flask import Response, request

from mapcheck.app.polling.protocol import Poll
from mapcheck.app.polling.replies import Replier, in_plain_words
from mapcheck.app.polling.wire import as_response
from mapcheck.app.runtime import Runtime
from mapcheck.app.tabs.page_parts import parts_of
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import as_input_error


def register(app: Dash, runtime: Runtime, cards: Cards) -> None:
    replier = Replier(runtime, partial(parts_of, cards=cards))

    @app.server.post(f"{app.config.url_base_pathname}_poll")  # type: ignore[untyped-decorator]
    def poll() -> Response:
        try:
            with as_input_error():
                asked = Poll.model_validate(request.get_json(silent=True))
            return as_response(replier.reply(asked), asked.held)
        except Exception as error:
            return as_response({"problem": in_plain_words(error)}, None)

    app.clientside_callback(
        ClientsideFunction("polling", "ask"),
        *(Input(store, "data") for store in ("view", "theme", "selection")),
    )
