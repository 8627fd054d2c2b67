"""What the Islands tab shows."""

from contextlib import suppress
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.lassos import LASSOS, lassos_in
from mapcheck.app.state.renaming import contents_of, with_names
from mapcheck.app.tabs.islands.island_evidence import IslandEvidence, remedied
from mapcheck.components.common.map_figure import about_map
from mapcheck.components.common.marker_panel import dot_plot, marker_table
from mapcheck.components.common.members_panel import members_panel
from mapcheck.components.islands import island_detail, island_figures, island_list, remedy_panel
from mapcheck.components.islands.island_detail import ChosenIsland
from mapcheck.compute.data.row_texts import can_be_seen
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.boundary.pairs import Pairs
from mapcheck.compute.evidence.explain.confounds import carriers
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.island_report import Report
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.naming.captions import TYPICAL_ROWS, GroupContents
from mapcheck.compute.evidence.naming.exemplars import members_of_group
from mapcheck.compute.maps.registry import METHODS, USUAL_METHOD
from mapcheck.compute.studies.island_study import plan_reruns


def answer(request: PageRequest) -> Answer:
    view, reference = request.view, request.reference
    evidence = IslandEvidence.gathered(request, view, view.islands)
    judged, report, focus, named = evidence.judged(request), None, None, None
    if evidence.grouping:
        with suppress(NotYetError):
            named = with_names(request, evidence.grouping)
    trees = {
        "island-verdict": island_list.waiting(evidence.problem or request.problem),
        "island-list": [],
        "island-detail": [],
        "about-islands": [about_map(evidence.spec, len(reference))],
        **_remedy(request),
    }
    if view.islands == LASSOS and evidence.problem:
        trees["island-list"] += island_list.lasso_buttons({})
    if judged and named:
        with suppress(NotYetError):
            report, focus, drawn = _verdicts(request, evidence, judged, named)
            trees |= drawn
    points = None
    if evidence.layout:
        chain = focus.pair.rows_between if focus and focus.pair else None
        given = evidence.layout.coords, evidence.key, named or evidence.grouping
        points = island_figures.island_map(*given, chain, request.theme, report, reference)
        points["key"] = request.rows_key
    return Answer(trees, maps={"points-islands": points})


def _verdicts(
    request: PageRequest, evidence: IslandEvidence, judged: Pairs, grouping: Grouping
) -> tuple[Report, ChosenIsland, dict[str, Any]]:
    """`grouping` is the evidence's, with its labels."""
    view, theme, reference = request.view, request.theme, request.reference
    explained, reruns = evidence.explained, None
    if evidence.grouping is None or explained is None:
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
    contents = contents_of(request, evidence.grouping)
    plot = []
    if contents.genes and report.pairs:
        plot = dot_plot(contents.genes, grouping, report.names_by_continuum, theme)
    holds = _what_it_holds(request, contents, focus)
    trees = {
        "island-verdict": island_list.verdict(report, grouping, not view.origin),
        "island-list": island_list.findings(
            reference, report, grouping, focus, explained, batches, lassos, plot, theme
        ),
        "island-detail": island_detail.detail(
            reference, grouping, report, judged, explained, reruns, focus, holds, apart, theme
        ),
    }
    return report, focus, trees


def _what_it_holds(request: PageRequest, contents: GroupContents, focus: ChosenIsland) -> list[Any]:
    island, grouping, reference = focus.island, contents.grouping, request.reference
    other = focus.against.name if focus.against else None
    group, against = (
        grouping.names.index(island.name),
        [grouping.names.index(other)] if other else [],
    )
    markers = marker_table(
        contents.genes.markers(group, against) if contents.genes else None,
        (island.name, other or "the rest"),
        {"group": island.name, "size": island.size, "against": other},
        is_pair=bool(other),
        is_picked=grouping.labels_from == "features",
    )
    if not can_be_seen(reference.dataset):
        return markers
    members = request.computed(members_of_group, reference.space, island.rows, TYPICAL_ROWS)
    return [*members_panel(reference, members, island.keywords), *markers]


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
            problem = "Working it out."
        except InputError as error:
            problem = str(error)
    return {
        "remedy-text": remedy_panel.text(remedy, before, after, changes, problem, request.theme),
        "map-before": remedy_panel.picture(before, remedy, request.theme),
        "map-after": remedy_panel.picture(after, remedy, request.theme),
    }
