"""The report of what the page shows."""

from typing import Any

from mapcheck.app.report_file import as_html, cards_on, latest_on
from mapcheck.app.state.renaming import with_names
from mapcheck.app.tabs.islands.island_evidence import grouping_from, is_a_map
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.app.tabs.summary.slide_choices import choose_outcome, slide_map_of
from mapcheck.components.claims.report_choices import report_choices
from mapcheck.components.report.disclosure import Disclosure
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.report_content import ReportContent
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.studies.report_study import plan_report, source_in_words

_MOST_COLUMNS = 30


def offer(page: StudyPage, cards: Cards) -> list[Any]:
    found, columns, with_ids, listed, _ = _parts(page, cards)
    facts = {
        "First page": f"the slide of the Summary tab. {found.summary.title}.",
        "Maps": f"{joined([one.spec.label for one in found.maps.values()])}, as on the Maps tab",
        "Islands": f"from {found.source}, as on the Islands tab. {found.verdicts.summary}",
    }
    offered = latest_on(cards.headings(), page.request.computed(hash_of, page.reference.dataset))
    contains = Disclosure.of(found, columns, with_ids, listed).in_words
    return report_choices(contains, facts, offered, page.view.left_out.split())


def report_of(page: StudyPage, cards: Cards) -> str:
    return as_html(*_parts(page, cards))[0]


def _parts(page: StudyPage, cards: Cards) -> tuple[ReportContent, list[str], bool, list[Card], int]:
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
    # A figure for each group would tell of values that "none" keeps out.
    outcome = choose_outcome(page) if included != "none" else None
    first_page = slide_map_of(page), outcome
    spec = request.map_named(view.islands if is_a_map(view.islands) else USUAL_METHOD)
    layout = request.result(request.tasks_of(spec).layout)
    grouping = grouping_from(request, reference, view.islands, spec, layout)
    if included != "none":
        grouping = with_names(request, grouping)
    given = reference, list(request.maps.values()), view.k, grouping
    judging = source_in_words(grouping, spec), request.rerun_method(spec)
    found = request.conclusion("Preparing the report", plan_report, *given, *judging, *first_page)
    listed = cards_on(cards, request.computed(hash_of, reference.dataset), view.left_out.split())
    return found, list(dict.fromkeys(columns[included])), included != "none", *listed
