"""What the Claims tab shows: a draft, a card, or the offer of a report."""

from typing import Any
from urllib.parse import urlencode

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.map_settings import panels_text
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.claims.card_runs import CardRuns
from mapcheck.app.tabs.claims.draft import Draft, editing
from mapcheck.app.tabs.claims.report_offer import offer
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.claims.card_actions import card_actions, replay_result, without_data
from mapcheck.components.claims.card_list import NEW, REPORT, card_list
from mapcheck.components.claims.card_view import card_view
from mapcheck.components.claims.choice_changes import changes_in_words
from mapcheck.components.claims.claim_form import form
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import element
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.claims.membership import labelled
from mapcheck.compute.claims.replay import compared
from mapcheck.compute.errors import InputError
from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.maps.method import SHARED_PARAMETERS
from mapcheck.compute.maps.registry import DEFAULT_METHODS, settings_of
from mapcheck.compute.storage.entries import versions_of

_SAVE_LASSO = "Keep this selection, and lasso another"


def answer(request: PageRequest, runs: CardRuns) -> Answer:
    page, own = StudyPage(request), request.computed(hash_of, request.reference.dataset)
    cards = runs.cards
    chosen = request.view.card or _newest_on(cards, own)
    try:
        if chosen == REPORT:
            body = offer(page, cards)
        elif chosen == NEW or chosen.startswith("edit:"):
            body = _draft(page, cards)
        else:
            body = _card(request, runs, chosen)
    except NotYetError:
        body = study_parts.standing("Report" if chosen == REPORT else "New claim", request.problem)
    except InputError as error:
        body = study_parts.standing("Claims", str(error))
    found = page.answer(card_list(cards.headings(), own, chosen), body)
    if not request.view.card:
        # Or the next claim that anyone runs would take its place, here and in its link.
        found.settings["card"] = chosen
    return found


def _newest_on(cards: Cards, data_hash: str) -> str:
    standing = (h.name for h in cards.headings() if h.hash == data_hash and not h.withdrawn)
    return next(standing, NEW)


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
    notes = _on_another_reference(page, draft.base, draft.seen) if draft.base else []
    if not draft.base or draft.seen == draft.base.version:
        return [title, *notes, fields]
    newer = (h for h in cards.headings() if (h.id, h.version) == (draft.base.id, draft.seen))
    author = next((heading.author for heading in newer), None) or "Someone"
    warning = (
        f"{author} has saved version {draft.seen} since version {draft.base.version}: see the "
        f"list. This draft has not been run. Run it to save version {draft.seen + 1}."
    )
    return [title, element("p", warning, className="problem", role="alert"), *notes, fields]


def _on_another_reference(page: StudyPage, base: Card, seen: int) -> list[Any]:
    then, now = base.reference, page.reference
    if then.choices == now.choices or not page.request.runtime.has(base.data.dataset):
        return []
    changes = changes_in_words(then.choices, now.choices)
    words = (
        f"This draft uses the Data tab’s choices, which differ from version {base.version}’s: "
        f"{changes}. "
    )
    link = _editing_link(_own_reference(page.request, base), base, seen)
    back = element(
        "button", f"Use those of version {base.version}", data_link=link, className="link"
    )
    return [element("p", words, back, className="problem")]


def _card(request: PageRequest, runs: CardRuns, name: str) -> list[Any]:
    cards, runtime = runs.cards, request.runtime
    card = cards.card(name)
    if not runtime.has(card.data.dataset):
        return [card_view(card, request.theme, without_data(card, cards.latest(card.id)))]
    if card.outcome is None and not card.withdrawn:
        request.dataset = card.data.dataset
        runs.advance(request, name)
        card = cards.card(name)
        if request.is_cancelled:
            runs.stop(name)
        elif card.outcome is None and not request.problem:
            runs.start(name)
    latest, own = cards.latest(card.id), _own_reference(request, card)
    reference, dataset = request.reference, request.view.reference.dataset
    # What has been set on the Data tab is most often the very change that is wanted.
    is_on_its_data = card.data.dataset in versions_of(runtime.workspace, dataset)
    present = f"data={dataset}&{reference.choices.query(reference.dataset.about.choices)}"
    editing_it = _editing_link(present if is_on_its_data else own, card, latest)
    actions = card_actions(card, latest, editing_it, f"{own}&{urlencode(_settings_of(card))}")
    return [card_view(card, request.theme, [*actions, *_replay(request, runs, card)])]


def _replay(request: PageRequest, runs: CardRuns, card: Card) -> list[Any]:
    name, _, attempt = request.view.replay.partition(":")
    if name != card.name or card.outcome is None:
        return []
    request.dataset = card.data.dataset
    try:
        now = runs.replayed(request, name, attempt)
    except NotYetError:
        return [replay_result(None, request.problem)]
    except InputError as error:
        return [replay_result(None, str(error))]
    return [replay_result(compared(card, now))]


def _own_reference(request: PageRequest, card: Card) -> str:
    usual = request.runtime.dataset(card.data.dataset).about.choices
    return f"data={card.data.dataset}&{card.reference.choices.query(usual)}"


def _editing_link(reference: str, card: Card, latest: int) -> str:
    draft = {"tab": "claims", "card": editing(card.name, latest), "panel": card.claim.method}
    return f"{reference}&{urlencode(_settings_of(card) | draft)}"


def _settings_of(card: Card) -> Json:
    """As a link spells them, with a panel for the map that the card is about."""
    spec, settings = card.map_spec, {name: getattr(card.method, name) for name in SHARED_PARAMETERS}
    for method in filter(None, (card.method, spec.method)):
        own = settings_of(method.name)
        settings |= {name: getattr(method, one.name) for name, one in own.items()}
    settings["k"] = card.claim.k
    if spec.name not in (OWN, *DEFAULT_METHODS):
        settings["panels"] = panels_text([spec.name, *DEFAULT_METHODS])
    if spec.axes != (0, 1):
        settings["axes"] = "".join("xyz"[axis] for axis in spec.axes)
    return settings
