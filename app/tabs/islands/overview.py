"""What the Islands tab shows."""

from contextlib import suppress
from typing import Any

from mapcheck.app.polling.request import Answer, Ask, NotYetError
from mapcheck.app.state.lassos import LASSOS, lassos_in
from mapcheck.app.state.url_state import rows_key
from mapcheck.app.tabs.islands.island_evidence import Inquiry, remedied
from mapcheck.components.islands import island_detail, island_figures, island_list, remedy_panel
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.confounds import carriers
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.studies.island_study import plan_reruns


def answer(ask: Ask) -> Answer:
    view, theme, reference = ask.view, ask.theme, ask.reference
    inquiry = Inquiry.into(ask, view, view.islands)
    grouping, judged, explained = inquiry.grouping, inquiry.judged(ask), inquiry.explained
    problem = inquiry.problem or ask.problem
    trees = {"island-verdict": island_list.waiting(problem), "island-list": [], "island-detail": []}
    trees |= _remedy(ask)
    if view.islands == LASSOS and inquiry.problem:
        trees["island-list"] += island_list.lasso_buttons({})
    report, chain, points = None, None, None
    if grouping and judged and inquiry.layout and explained is not None:
        method, reruns = ask.maps["tsne" if inquiry.panel == "tsne" else "umap"].method, None
        assert isinstance(method, TSNE | UMAP)
        with suppress(NotYetError):
            given = reference, grouping.labels, method
            reruns = ask.conclusion("Testing stability", plan_reruns, *given)
        report = report_on(reference, grouping, judged, explained, reruns)
        focus = island_detail.Focus.of(report, view.island, view.against)
        batches = {
            one.factor.column: ask.memo(carriers, reference, one.factor.column)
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
    if inquiry.layout:
        points = island_figures.island_map(
            inquiry.layout.coords, inquiry.key, reference.drawn, grouping, chain, theme, report
        )
        points["key"] = rows_key(view.reference, reference)
    return Answer(trees, {"points-islands": {"data": points}})


def _remedy(ask: Ask) -> dict[str, list[Any]]:
    remedy, before, after, changes, problem = ask.view.remedy, None, None, dict[str, Any](), ""
    if remedy:
        try:
            fits, changes = remedied(ask, remedy)
            # Both sides count the islands of one method, whatever groups the tab is judging.
            fitted = ask.view.islands if ask.view.islands in ("pca", "tsne") else "umap"
            before, after = (Inquiry.into(ask, side, fitted) for side in (ask.view, fits))
        except InputError as error:
            problem = str(error)
    return {
        "remedy-text": remedy_panel.text(remedy, before, after, changes, problem, ask.theme),
        "map-before": remedy_panel.picture(before, remedy, ask.theme),
        "map-after": remedy_panel.picture(after, remedy, ask.theme),
    }
