"""A slide's map and outcome, as chosen on its tab or for a report."""

from mapcheck.app.state.lassos import BY_COLUMN
from mapcheck.app.state.map_settings import maps_offered
from mapcheck.app.tabs.islands.island_evidence import is_a_map
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn, guessed_outcome
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.registry import USUAL_METHOD

_EACH_VALUE = "Automatic"


def choose_slide_map(page: StudyPage) -> MapSpec:
    usual = page.request.map_named(_usual_map(page))
    page.choose(
        "slide_map", "Map", {"": f"Automatic ({usual.label})", **maps_offered(page.reference)}
    )
    return slide_map_of(page)


def slide_map_of(page: StudyPage) -> MapSpec:
    asked = page.view.slide_map
    return page.request.map_named(
        asked if asked in maps_offered(page.reference) else _usual_map(page)
    )


def _usual_map(page: StudyPage) -> str:
    """Islands are drawn on the map that they were found on."""
    own = (spec.name for spec in page.reference.chosen_maps)
    return page.view.islands if is_a_map(page.view.islands) else next(own, USUAL_METHOD)


def choose_outcome(page: StudyPage) -> OutcomeColumn | None:
    request, reference = page.request, page.reference
    source = page.view.islands
    column = source.removeprefix(BY_COLUMN) if source.startswith(BY_COLUMN) else None
    guess = request.computed(guessed_outcome, reference, column)
    if (name := page.column("outcome", "Outcome", guess, "None")) is None:
        return None
    usual = request.computed(OutcomeColumn.of, reference, name)
    if len(usual.levels) < 2:
        return usual
    # With the column's name, so that a "No" that was chosen for one is not counted of the next.
    options = {f"{name}={level}": level for level in usual.levels}
    if not usual.event:
        options = {"": _EACH_VALUE, **options}
    event = page.choose("event", "Value to count", options, f"{name}={usual.event}")
    return request.computed(OutcomeColumn.of, reference, name, options[event]) if event else usual
