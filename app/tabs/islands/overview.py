"""What the Islands tab shows."""

from contextlib import suppress
from typing import Any

from mapcheck.app.polling.request import Answer, NotYetError, PageRequest
from mapcheck.app.state.lassos import LASSOS, lassos_in
from mapcheck.app.state.url_state import rows_key
from mapcheck.app.tabs.islands.island_evidence import IslandEvidence, remedied
from mapcheck.components.islands import island_detail, island_figures, island_list, remedy_panel
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.confounds import carriers
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.studies.island_study import plan_reruns


def answer(request: PageRequest) -> Answer:
    view, theme, reference = request.view, request.theme, request.reference
    evidence = IslandEvidence.into(request, view, view.islands)
    grouping, judged, explained = evidence.grouping, evidence.judged(request), evidence.explained
    problem = evidence.problem or request.problem
    trees = {"island-verdict": island_list.waiting(problem), "island-list": [], "island-detail": []}
    trees |= _remedy(request)
    if view.islands == LASSOS and evidence.problem:
        trees["island-list"] += island_list.lasso_buttons({})
    report, chain, points = None, None, None
    if grouping and judged and evidence.layout and explained is not None:
        method, reruns = request.maps["tsne" if evidence.panel == "tsne" else "umap"].method, None
        assert isinstance(method, TSNE | UMAP)
        with suppress(NotYetError):
            given = reference, grouping.labels, method
            reruns = request.conclusion("Testing stability", plan_reruns, *given)
        report = report_on(reference, grouping, judged, explained, reruns)
        focus = island_detail.ChosenIsland.of(report, view.island, view.against)
        batches = {
            one.factor.column: request.memo(carriers, reference, one.factor.column)
            for one in island_list.listed(explained)
            if one.could_be_a_batch
        }
        lassos = lassos_in(view.lassos) if view.islands == LASSOS else {}
        trees |= {
            "island-verdict": island_list.verdict(report, grouping, not view.origin),
            "island-list": island_list.findings(
                report, grouping, focus, explained, batches, lassos, theme
            ),
            "island-detail": island_detail.detail(
                reference, grouping, report, judged, explained, reruns, focus, theme
            ),
        }
        chain = focus.pair.rows_between if focus.pair else None
    if evidence.layout:
        points = island_figures.island_map(
            evidence.layout.coords, evidence.key, reference.drawn, grouping, chain, theme, report
        )
        points["key"] = rows_key(view.reference, reference)
    return Answer(trees, {"points-islands": {"data": points}})


def _remedy(request: PageRequest) -> dict[str, list[Any]]:
    remedy, before, after, changes, problem = request.view.remedy, None, None, dict[str, Any](), ""
    if remedy:
        try:
            fits, changes = remedied(request, remedy)
            # Both sides count the islands of one method, whatever groups the tab is judging.
            fitted = request.view.islands if request.view.islands in ("pca", "tsne") else "umap"
            before, after = (
                IslandEvidence.into(request, side, fitted) for side in (request.view, fits)
            )
        except InputError as error:
            problem = str(error)
    return {
        "remedy-text": remedy_panel.text(remedy, before, after, changes, problem, request.theme),
        "map-before": remedy_panel.picture(before, remedy, request.theme),
        "map-after": remedy_panel.picture(after, remedy, request.theme),
    }
