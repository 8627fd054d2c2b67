"""The report of what the page shows."""

from typing import Any

from mapcheck.app.report_file import as_html, cards_on
from mapcheck.app.tabs.islands.island_evidence import grouping_from
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.claims.claim_form import report_offer
from mapcheck.components.common.theme import PANELS
from mapcheck.components.report.disclosure import Disclosure
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.report_content import ReportContent
from mapcheck.compute.studies.report_study import gather_report

_MOST_COLUMNS = 30


def offer(page: StudyPage, cards: Cards) -> list[Any]:
    found, *_, listed = parts = _parts(page, cards)
    facts = {
        "Maps": f"{joined([PANELS[name] for name in found.maps])}, as on the Maps tab",
        "Islands": f"from {found.source}, as on the Islands tab. {found.verdicts.summary}",
        "Cards": f"{counted(len({card.id for card in listed}), 'card')} on this data",
    }
    return report_offer(Disclosure.of(*parts).in_words, facts)


def report_of(page: StudyPage, cards: Cards) -> str:
    return as_html(*_parts(page, cards))[0]


def _parts(page: StudyPage, cards: Cards) -> tuple[ReportContent, list[str], bool, list[Card]]:
    request, view, reference = page.request, page.view, page.reference
    colour = [view.colour] if view.colour else []
    columns = {
        "colour": colour,
        "all": [*colour, *reference.annotations[:_MOST_COLUMNS]],
        "none": [],
    }
    options = {
        "colour": " and ".join(["its id", *colour]),
        "all": "its id and the annotations",
        "none": "only its number",
    }
    included = page.choose("include", "Of each row, include", options)
    source, grouping = view.islands, None
    if source not in request.maps:
        grouping = grouping_from(request, reference, source, request.result(page.layouts["umap"]))
    methods = {name: spec.method for name, spec in request.maps.items()}
    rerun_with = page.method("tsne" if source == "tsne" else "umap")
    found = gather_report(
        request.conclusion, reference, methods, view.k, source, grouping, rerun_with
    )
    listed = cards_on(cards, reference)
    return found, list(dict.fromkeys(columns[included])), included != "none", listed
