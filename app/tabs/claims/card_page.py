"""What the Claims tab shows: a draft, a card, or the offer of a report."""

from contextlib import suppress
from typing import Any
from urllib.parse import urlencode

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import NotYetError, PageRequest
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.map_settings import panels_text
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.claims.draft import Draft, editing
from mapcheck.app.tabs.claims.report_offer import offer
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.claims.card_list import NEW, REPORT, card_actions, card_list, without_data
from mapcheck.components.claims.card_view import card_view
from mapcheck.components.claims.claim_form import form
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import element
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.data_sources import hash_of, reference_on
from mapcheck.compute.claims.gate import gate
from mapcheck.compute.claims.membership import labelled
from mapcheck.compute.errors import InputError
from mapcheck.compute.jobs.study import Study
from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.maps.method import SHARED_PARAMETERS
from mapcheck.compute.maps.registry import DEFAULT_METHODS, settings_of

_SAVE_LASSO = "Keep this selection, and lasso another"


def answer(request: PageRequest, cards: Cards) -> Answer:
    page, own = StudyPage(request), request.computed(hash_of, request.reference.dataset)
    chosen = request.view.card or next((h.name for h in cards.headings() if h.hash == own), NEW)
    try:
        if chosen == REPORT:
            body = offer(page, cards)
        elif chosen == NEW or chosen.startswith("edit:"):
            body = _draft(page, cards)
        else:
            body = _card(request, cards, chosen)
    except NotYetError:
        body = study_parts.standing("Report" if chosen == REPORT else "New claim", request.problem)
    except InputError as error:
        body = study_parts.standing("Claims", str(error))
    headings = cards.headings()
    here, elsewhere = ([h for h in headings if (h.hash == own) == want] for want in (True, False))
    return page.answer(card_list(here, elsewhere, chosen), body)


def _draft(page: StudyPage, cards: Cards) -> list[Any]:
    draft, reference = Draft.on(page, cards), page.reference
    claim = draft.claim
    if len(page.selected) > 1 and claim.kind in ("clusters", "trajectory"):
        page.controls.append(
            study_parts.button(
                _SAVE_LASSO, {"groups": "lassos"}, data_click="name-lasso", className="button"
            )
        )
    if draft.members:
        page.mark_groups(
            draft.spec, page.request.computed(labelled, reference, draft.claim, draft.members)
        )
    method = draft.method
    scale = f"k = {claim.k}, and {method.label} with {method.in_words(len(reference))}"
    heading = (
        f"Version {draft.seen + 1}, from version {draft.base.version}"
        if draft.base
        else "New claim"
    )
    base = draft.base.name if draft.base else page.view.reference.dataset
    title, fields = form(claim, reference, list(draft.members), scale, heading, base)
    if not draft.base or draft.seen == draft.base.version:
        return [title, fields]
    author = cards.card(f"{draft.base.id}.{draft.seen}").author or "Someone"
    warning = (
        f"{author} has saved version {draft.seen} since version {draft.base.version}: see the "
        f"list. This draft has not been run. Run it to save version {draft.seen + 1}."
    )
    return [title, element("p", warning, className="problem", role="alert"), fields]


def _card(request: PageRequest, cards: Cards, name: str) -> list[Any]:
    card = cards.card(name)
    try:
        usual = request.runtime.dataset(card.data.dataset).about.choices
    except InputError:
        return [card_view(card, request.theme, without_data(card))]
    if card.outcome is None:
        request.dataset = card.data.dataset
        with suppress(NotYetError):
            cards.finish(
                request.conclusion("Running the gate", _gate, request.runtime, cards, name)
            )
            card = cards.card(name)
    latest = cards.latest(card.id)
    settings = {**_settings_of(card), "k": card.claim.k}
    link = f"data={card.data.dataset}&{card.reference.choices.query(usual)}&{urlencode(settings)}"
    edit = urlencode({"tab": "claims", "card": editing(name, latest), "panel": card.claim.method})
    return [card_view(card, request.theme, card_actions(card, latest, f"{link}&{edit}", link))]


def _gate(runtime: Runtime, cards: Cards, name: str) -> Study[Card]:
    card = cards.card(name)
    return gate(reference_on(runtime.dataset(card.data.dataset), card), card)


def _settings_of(card: Card) -> Json:
    """As a link spells them, with a panel for the map that the card is about."""
    spec, settings = card.map_spec, {name: getattr(card.method, name) for name in SHARED_PARAMETERS}
    for method in filter(None, (card.method, spec.method)):
        own = settings_of(method.name)
        settings |= {name: getattr(method, one.name) for name, one in own.items()}
    if spec.name not in (OWN, *DEFAULT_METHODS):
        settings["panels"] = panels_text([spec.name, *DEFAULT_METHODS])
    if spec.axes != (0, 1):
        settings["axes"] = "".join("xyz"[axis] for axis in spec.axes)
    return settings
