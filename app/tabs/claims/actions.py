"""What the Claims tab does: freeze a draft, hand out a report, move and withdraw cards."""

import json
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Any

from dash import Dash, Input, Output, State, no_update
from flask import Flask, Response, g, request

from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.claims.card_runs import CardRuns
from mapcheck.app.tabs.claims.draft import Draft, editing
from mapcheck.app.tabs.claims.report_offer import report_of
from mapcheck.app.tabs.maps.download import file_name
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.compute.claims import exchange
from mapcheck.compute.claims.card import Withdrawal
from mapcheck.compute.claims.card_store import TakenError
from mapcheck.compute.claims.data_sources import sources_of
from mapcheck.compute.claims.gate import freeze
from mapcheck.compute.errors import InputError, as_input_error, quoted, without_flags
from mapcheck.compute.storage.workspace import content_id

_NOT_YET = "The maps are not ready yet. Try again when they are."


def register(app: Dash, runtime: Runtime, runs: CardRuns) -> None:
    prefix, cards = app.config.url_base_pathname, runs.cards
    server: Flask = app.server

    @app.callback(
        Output("card", "value", allow_duplicate=True),
        Output("frozen", "data"),
        Input("drafted", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def save_draft(typed: Json, view: Json) -> tuple[str, Any]:
        page = StudyPage(PageRequest.for_click(runtime, view))
        try:
            draft = Draft.on(page, cards)
        except NotYetError:
            raise InputError(_NOT_YET) from None
        reference, dataset = page.reference, page.view.reference.dataset
        files = sources_of(reference.dataset.files, with_paths=False)
        claim = draft.filled(typed["claim"])
        given = reference, claim, draft.spec, draft.method, dataset, files, g.get("user")
        # Each card is a new one, so this call is never taken for an earlier one.
        card = runtime.jobs.computed(partial(freeze, *given))
        if base := draft.base:
            if card.asks_the_same(base):
                raise InputError(f"Nothing has changed since version {base.version}.")
            card = card.model_copy(update={"id": base.id, "version": draft.seen + 1})
        else:
            # By the click, so that a request which is sent again makes no second card.
            click = json.dumps([dataset, typed], sort_keys=True).encode()
            card = card.model_copy(update={"id": content_id(click)})
        try:
            cards.add(card)
        except TakenError:
            with suppress(InputError):
                if cards.card(card.name).asks_the_same(card):
                    return card.name, card.name
            # The draft is drawn again, and then says who came first.
            return editing((base or card).name, cards.latest(card.id)), no_update
        runs.start(card.name)
        return card.name, card.name

    app.clientside_callback(
        "() => dash_clientside.claims.forget()", Input("frozen", "data"), prevent_initial_call=True
    )

    @app.callback(
        Output("download", "data", allow_duplicate=True),
        Input("report-asked", "data"),
        State("view", "data"),
        prevent_initial_call=True,
    )
    def download_report(_stamp: float, view: Json) -> Json:
        page = StudyPage(PageRequest.for_click(runtime, view))
        try:
            content = report_of(page, cards)
        except NotYetError:
            raise InputError(_NOT_YET) from None
        name = file_name(page.reference, "report.html")
        return {"content": content, "filename": name, "type": "text/html"}

    @server.get(f"{prefix}_cards/<name>")
    def export_card(name: str) -> Response:
        try:
            card = cards.card(name)
            dataset = runtime.dataset(card.data.dataset) if request.args.get("data") else None
        except InputError as error:
            return Response(str(error), 404, mimetype="text/plain")
        headers = {"Content-Disposition": f"attachment; filename=card-{card.name}.json"}
        return Response(exchange.exported(card, dataset), 200, headers, mimetype="application/json")

    @server.put(f"{prefix}_cards")
    def import_card() -> dict[str, str]:
        try:
            called = quoted(request.args.get("name", "This file"))
            return {"card": exchange.imported(cards, request.get_data(), called).name}
        except InputError as error:
            return {"problem": without_flags(error)}

    @server.route(f"{prefix}_cards/<name>/withdrawal", methods=["PUT", "DELETE"])
    def withdraw_or_restore(name: str) -> dict[str, str]:
        try:
            if request.method == "DELETE":
                cards.restore(name)
                return {"card": name}
            if (card := cards.card(name)).version < cards.latest(card.id):
                raise InputError("This card has a later version. Withdraw that one.")
            now, reason = datetime.now(UTC).replace(microsecond=0), request.get_data(as_text=True)
            with as_input_error():
                withdrawal = Withdrawal(when=now, by=g.get("user"), reason=" ".join(reason.split()))
            cards.withdraw(name, withdrawal)
            runs.stop(name)
        except InputError as error:
            return {"problem": str(error)}
        return {"card": name}
