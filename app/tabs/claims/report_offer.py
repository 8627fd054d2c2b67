"""The report of what the page shows."""

from typing import Any

from mapcheck.app.report_file import as_html, cards_on
from mapcheck.app.tabs.islands.island_evidence import grouping_from
from mapcheck.app.tabs.study_page import Sheet
from mapcheck.components.claims.claim_form import report_offer
from mapcheck.components.common.theme import PANELS
from mapcheck.components.report.disclosure import Contents
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.report_content import Briefing
from mapcheck.compute.studies.report_study import briefing

_MOST_COLUMNS = 30


def offer(sheet: Sheet, cards: Cards) -> list[Any]:
    found, *_, listed = parts = _parts(sheet, cards)
    facts = {
        "Maps": f"{joined([PANELS[name] for name in found.maps])}, as on the Maps tab",
        "Islands": f"from {found.source}, as on the Islands tab. {found.verdicts.summary}",
        "Cards": f"{counted(len({card.id for card in listed}), 'card')} on this data",
    }
    return report_offer(Contents.of(*parts).in_words, facts)


def report_of(sheet: Sheet, cards: Cards) -> str:
    return as_html(*_parts(sheet, cards))[0]


def _parts(sheet: Sheet, cards: Cards) -> tuple[Briefing, list[str], bool, list[Card]]:
    ask, view, reference = sheet.ask, sheet.view, sheet.reference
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
    included = sheet.choose("include", "Of each row, include", options)
    source, grouping = view.islands, None
    if source not in ask.maps:
        grouping = grouping_from(ask, reference, source, ask.result(sheet.layouts["umap"]))
    methods = {name: spec.method for name, spec in ask.maps.items()}
    rerun_with = sheet.method("tsne" if source == "tsne" else "umap")
    found = briefing(ask.conclusion, reference, methods, view.k, source, grouping, rerun_with)
    listed = cards_on(cards, reference)
    return found, list(dict.fromkeys(columns[included])), included != "none", listed
