"""The parts of the page that a poll draws, and what each depends on."""

from functools import partial

from mapcheck.app.polling.protocol import Part
from mapcheck.app.state.map_settings import MapSettings
from mapcheck.app.state.url_state import View
from mapcheck.app.tabs import stability_views
from mapcheck.app.tabs.claims import card_page
from mapcheck.app.tabs.claims.card_runs import CardRuns
from mapcheck.app.tabs.compare import compare_page
from mapcheck.app.tabs.islands import overview
from mapcheck.app.tabs.labels import label_views
from mapcheck.app.tabs.maps import (
    colours,
    first_things,
    main_verdict,
    name_tags,
    overlays,
    panels,
    scores,
    selection_details,
)
from mapcheck.app.tabs.structure import structure_views
from mapcheck.app.tabs.summary import slide_page

_MAPS = frozenset(MapSettings.model_fields)
_OF_A_STUDY = (View.model_fields.keys() | {"theme"}) - {"overlay", "deck", "only", "enlarged"}
_OF_THE_ISLANDS = _OF_A_STUDY - {"k", "colour", "row", "selection"}
_OF_THE_MEASURES = _MAPS | {"theme", "overlay", "across", "up", "audited"}
_OF_THE_SELECTION = _MAPS | {"k", "theme", "colour", "selected", "names", "tags"}


def parts_of(view: View, runs: CardRuns) -> dict[str, Part]:
    """Those of the Maps tab are always kept up, so that it is ready when the user comes back."""
    parts = {
        "first things": Part(first_things.answer, _MAPS | {"islands"}, goes_first=True),
        "panels": Part(panels.headings, _MAPS | {"enlarged", "only"}),
        "colours": Part(colours.answer, {"reference", "colour", "theme"}),
        "pictures": Part(panels.pictures, _MAPS),
        "scores": Part(scores.answer, _MAPS | {"k", "theme", "selected"}),
        "errors": Part(overlays.errors, _MAPS | {"k", "theme", "overlay"}),
        "selection": Part(selection_details.answer, _OF_THE_SELECTION),
        "tags": Part(name_tags.answer, _MAPS | {"names", "tags", "islands", "lassos"}),
        "verdict": Part(main_verdict.answer, _MAPS | {"names", "islands", "lassos", "origin"}),
    }
    tabs = {
        "maps": Part(overlays.measures, _OF_THE_MEASURES, "maps"),
        "islands": Part(overview.answer, _OF_THE_ISLANDS, "islands"),
        "labels": Part(label_views.answer, _OF_A_STUDY, "study"),
        "compare": Part(compare_page.answer, _OF_A_STUDY, "compare"),
        "stability": Part(stability_views.answer, _OF_A_STUDY, "study"),
        "structure": Part(structure_views.answer, _OF_A_STUDY, "study"),
        "claims": Part(partial(card_page.answer, runs=runs), _OF_A_STUDY | {"cancelled"}, "study"),
        "summary": Part(slide_page.answer, _OF_THE_ISLANDS, "study"),
    }
    if view.tab in tabs:
        parts[f"{view.tab} tab"] = tabs[view.tab]
    return parts
