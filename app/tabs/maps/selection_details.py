"""The side panel of the Maps tab: on all rows, on one, or on a group."""

from collections.abc import Mapping
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.renaming import contents_of, with_names
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.maps.colours import colouring_of
from mapcheck.app.tabs.maps.scores import best_scores, curves_of, k_on_show
from mapcheck.components.common.colouring import Colouring
from mapcheck.components.common.contrast_panel import contrast_panel
from mapcheck.components.common.map_marks import neighbour_marks
from mapcheck.components.common.marker_panel import marker_table
from mapcheck.components.common.members_panel import hits_panel, members_panel
from mapcheck.components.maps import row_panel, selection_panel
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.row_texts import can_be_seen
from mapcheck.compute.evidence.explain.contrast import contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.naming.captions import TYPICAL_ROWS
from mapcheck.compute.evidence.naming.exemplars import members_of_group
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.fidelity.row_neighbours import Neighbourhood


def answer(request: PageRequest) -> Answer:
    rows, lines = request.selected, None
    if len(rows) == 1:
        body, lines = _one_row(request, int(rows[0]))
    else:
        body = _group(request) if len(rows) else _overview(request)
    return Answer({"selection-body": body}, maps={"lines": lines})


def _overview(request: PageRequest) -> list[Any]:
    scores = best_scores(request)
    # Each score keeps its curves once they are summed, which should not happen on a web thread.
    request.computed(curves_of, scores, request.selected)
    layouts = (request.peek(request.tasks_of(spec).layout) for spec in request.maps.values())
    recalls = [layout.neighbour_recall for layout in layouts if layout and layout.neighbour_recall]
    return selection_panel.overview(
        request.reference,
        request.maps,
        scores,
        k_on_show(request),
        recalls,
    )


def _one_row(request: PageRequest, row: int) -> tuple[list[Any], Json]:
    """Its ranks are on all of a map's axes, and its lines on the two that are drawn."""
    reference, whole, drawn = request.reference, {}, {}
    for name, spec in request.maps.items():
        tasks = request.tasks_of(spec)
        if (every_axis := request.peek(tasks.whole)) and (layout := request.peek(tasks.layout)):
            whole[name], drawn[name] = every_axis.coords, (tasks.layout.key, layout.coords)
    around = request.computed(_neighbourhood, reference, whole, row, k_on_show(request))
    marks = {key: neighbour_marks(around, n, at, request.theme) for n, (key, at) in drawn.items()}
    body = row_panel.one_row(reference, request.maps, around, _colouring(request), request.search)
    return body, {"row": row, "maps": marks}


def _neighbourhood(
    reference: Reference, maps: dict[str, Floats], row: int, k: int
) -> Neighbourhood:
    return Neighbourhood.of(reference.space, maps, row, k)


def _group(request: PageRequest) -> list[Any]:
    reference, rows, theme, k = (
        request.reference,
        request.selected,
        request.theme,
        k_on_show(request),
    )
    scores = best_scores(request)
    curves = request.computed(curves_of, scores, rows)[1]
    kept, found = request.computed(_kept, scores, k), request.computed(contrast, reference, rows)
    apart = contrast_panel(found, (theme.kinds["missing"], theme.other), "the rest")
    group = selection_panel.GroupScores(request.maps, scores, curves, kept, k)
    label, holds = _what_it_holds(request)
    given = reference, rows, group, _colouring(request)
    return selection_panel.group(*given, label, holds, apart)


def selection_as_group(request: PageRequest) -> Grouping:
    return request.computed(Grouping.of_lassos, {"1": request.selected}, len(request.reference))


def _what_it_holds(request: PageRequest) -> tuple[str, list[Any]]:
    reference, rows, grouping = request.reference, request.selected, selection_as_group(request)
    caption = with_names(request, grouping).captions[0]
    genes = contents_of(request, grouping).genes
    holds = marker_table(genes.markers(0) if genes else None, ("these", "the rest"), {})
    if can_be_seen(reference.dataset):
        if request.search or len(rows) <= TYPICAL_ROWS:
            shown = hits_panel(reference, rows, request.search)
        else:
            members = request.computed(members_of_group, reference.space, rows, TYPICAL_ROWS)
            shown = members_panel(reference, members, caption.keywords)
        holds = [*shown, *holds]
    return caption.beside_the_name, holds


def _kept(scores: Mapping[str, Fidelity], k: int) -> dict[str, Ints]:
    return {name: k - f.row_errors(k).count for name, f in scores.items() if not f.estimated}


def _colouring(request: PageRequest) -> Colouring:
    return request.computed(colouring_of, request.reference, request.view.colour, request.theme)
