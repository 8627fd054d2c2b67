"""The scores under each map, and the curves."""

from collections.abc import Mapping
from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.tabs.maps.panels import by_panel
from mapcheck.components.maps.curve_charts import MEASURES, curve_figure, curve_key
from mapcheck.components.maps.map_panel import variance_shown
from mapcheck.components.maps.score_cells import score_cells
from mapcheck.compute.arrays import Ints
from mapcheck.compute.maps.fidelity.curves import Curves, Fidelity
from mapcheck.compute.maps.limits import curve_length
from mapcheck.compute.maps.pca import PCA


def best_scores(request: PageRequest) -> dict[str, Fidelity]:
    """For each map on show that has any: its scores, or else a quick estimate of them."""
    planned = {name: request.tasks_of(spec) for name, spec in request.maps.items()}
    previews = {name: request.peek(t.preview) for name, t in planned.items() if t.preview}
    # Slow scores wait until every map has its estimate, as they would hold those up.
    has_ended = request.runtime.jobs.has_ended
    are_all_seen = all(has_ended(tasks.preview) for tasks in planned.values() if tasks.preview)
    found = {}
    for name, tasks in planned.items():
        is_due = are_all_seen or has_ended(tasks.fidelity)
        if scores := (request.peek(tasks.fidelity) if is_due else None) or previews.get(name):
            found[name] = scores
    return found


def k_on_show(request: PageRequest) -> int:
    """The slider may still have the range of the last dataset."""
    return min(request.view.k, curve_length(len(request.reference)))


def curves_of(scores: Mapping[str, Fidelity], rows: Ints) -> tuple[dict[str, Curves], ...]:
    """Of all the rows, and of the selected ones."""
    whole = {name: fidelity.whole for name, fidelity in scores.items()}
    return whole, {name: f.curves(rows) for name, f in scores.items() if f.covers(rows)}


def answer(request: PageRequest) -> Answer:
    maps, theme, rows, k = request.maps, request.theme, len(request.reference), k_on_show(request)
    scores = best_scores(request)
    whole, selected = request.computed(curves_of, scores, request.selected)
    chance = Curves.by_chance(rows, curve_length(rows))
    is_estimated = any(fidelity.estimated for fidelity in scores.values())
    trees: dict[str, Any] = {
        f"scores-{panel}": score_cells(scores.get(spec.name), k)
        for panel, spec in by_panel(maps).items()
    }
    trees["curve-key"] = curve_key(maps.values(), bool(selected), is_estimated, theme)
    pca = request.peek(request.tasks_of(maps[PCA.name]).layout) if PCA.name in maps else None
    trees["variance"] = variance_shown(pca, request.reference.metric)
    figures = {
        f"curve-{measure}": {
            "figure": curve_figure(measure, maps, whole, selected, chance, k, theme)
        }
        for measure in MEASURES
    }
    return Answer(trees, figures)
