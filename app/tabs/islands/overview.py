"""What the Islands tab shows."""

from contextlib import suppress
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import NotYetError, PageRequest
from mapcheck.app.state.lassos import LASSOS, lassos_in
from mapcheck.app.tabs.islands.island_evidence import IslandEvidence, remedied
from mapcheck.components.common.map_figure import about_map
from mapcheck.components.islands import island_detail, island_figures, island_list, remedy_panel
from mapcheck.components.islands.island_detail import ChosenIsland
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import carriers
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.maps.registry import METHODS, USUAL_METHOD
from mapcheck.compute.studies.island_study import plan_reruns


def answer(request: PageRequest) -> Answer:
    view, reference = request.view, request.reference
    evidence = IslandEvidence.gathered(request, view, view.islands)
    judged, report, focus = evidence.judged(request), None, None
    trees = {
        "island-verdict": island_list.waiting(evidence.problem or request.problem),
        "island-list": [],
        "island-detail": [],
        "about-islands": [about_map(evidence.spec, len(reference))],
        **_remedy(request),
    }
    if view.islands == LASSOS and evidence.problem:
        trees["island-list"] += island_list.lasso_buttons({})
    if judged:
        with suppress(NotYetError):
            report, focus, drawn = _verdicts(request, evidence, judged)
            trees |= drawn
    points = None
    if evidence.layout:
        chain = focus.pair.rows_between if focus and focus.pair else None
        given = evidence.layout.coords, evidence.key, reference.drawn, evidence.grouping, chain
        points = island_figures.island_map(*given, request.theme, report) | {
            "key": request.rows_key
        }
    return Answer(trees, {"points-islands": {"data": points}})


def _verdicts(
    request: PageRequest, evidence: IslandEvidence, judged: Pairs
) -> tuple[Report, ChosenIsland, dict[str, Any]]:
    view, theme, reference = request.view, request.theme, request.reference
    grouping, explained, reruns = evidence.grouping, evidence.explained, None
    if grouping is None or explained is None:
        raise NotYetError
    with suppress(NotYetError):
        given = reference, grouping.labels, request.rerun_method(evidence.spec)
        reruns = request.conclusion("Testing stability", plan_reruns, *given)
    report = request.computed(report_on, reference, grouping, judged, explained, reruns)
    focus = ChosenIsland.of(report, view.island, view.against)
    others = focus.against.rows if focus.against else None
    apart = request.computed(contrast, reference, focus.island.rows, others, grouping.column)
    batches = {
        one.factor.column: request.computed(carriers, reference, one.factor.column)
        for one in island_list.listed(explained)
        if one.could_be_a_batch
    }
    lassos = lassos_in(view.lassos) if view.islands == LASSOS else {}
    trees = {
        "island-verdict": island_list.verdict(report, grouping, not view.origin),
        "island-list": island_list.findings(
            report, grouping, focus, explained, batches, lassos, theme
        ),
        "island-detail": island_detail.detail(
            reference, grouping, report, judged, explained, reruns, focus, apart, theme
        ),
    }
    return report, focus, trees


def _remedy(request: PageRequest) -> dict[str, list[Any]]:
    remedy, before, after, changes, problem = request.view.remedy, None, None, dict[str, Any](), ""
    if remedy:
        try:
            settings, changes = remedied(request, remedy)
            # Both sides count the islands of one method, whatever groups the tab is judging.
            fitted = request.view.islands if request.view.islands in METHODS else USUAL_METHOD
            sides = request.view, settings
            before, after = (IslandEvidence.gathered(request, side, fitted) for side in sides)
        except NotYetError:
            problem = "On its way."
        except InputError as error:
            problem = str(error)
    return {
        "remedy-text": remedy_panel.text(remedy, before, after, changes, problem, request.theme),
        "map-before": remedy_panel.picture(before, remedy, request.theme),
        "map-after": remedy_panel.picture(after, remedy, request.theme),
    }
