"""The overlays: false and missing neighbours, suspect labels, and the measures of studies."""

from collections.abc import Mapping
from typing import Any, get_args

import numpy as np

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.state.url_state import Json
from mapcheck.app.tabs.labels.audited_column import audit_on, choose_column
from mapcheck.app.tabs.maps.scores import best_scores, k_on_show
from mapcheck.app.tabs.structure.structure_views import components_shown
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.common import shading, study_parts
from mapcheck.components.common.elements import element
from mapcheck.components.common.theme import Theme
from mapcheck.components.labels import suspect_marks
from mapcheck.components.maps.error_overlay import PenaltyScale, RowMeasure
from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.maps.fidelity.curves import Fidelity
from mapcheck.compute.maps.fidelity.local_errors import MapCells
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.sampling import sampled_rows
from mapcheck.compute.studies import geometry, sweeps

_Measured = tuple[shading.Shading, Mapping[str, Floats], str]


def errors(request: PageRequest) -> Answer:
    kind, k, theme = request.view.overlay, k_on_show(request), request.theme
    if kind == "none" or kind in get_args(RowMeasure):
        return Answer({"overlay-legend": []}, maps={"penalties": None})
    scores, keys, cells = best_scores(request), {}, {}
    for name, fidelity in scores.items():
        task = request.tasks_of(request.maps[name]).layout
        keys[name] = task.key
        if fidelity.estimated:
            sample = sampled_rows(len(request.reference), fidelity.rows_scored)
            cells[name] = request.computed(_cells_of, request.result(task), sample)
    scale, paints = request.computed(_painted, scores, cells, kind, k, theme)
    fewest = min((f.rows_scored for f in scores.values() if f.estimated), default=None)
    maps = {keys[name]: one for name, one in paints.items()}
    penalties = {"k": k, "maps": maps, "unscored": theme.other}
    legend = scale.legend(k, fewest)
    if unscored := [spec.label for name, spec in request.maps.items() if name not in scores]:
        legend.insert(1, element("b", f"Grey until scored: {', '.join(unscored)}."))
    return Answer({"overlay-legend": legend}, maps={"penalties": penalties})


def _cells_of(layout: Layout, sample: Ints) -> MapCells:
    return MapCells.of(layout.coords, sample)


def _painted(
    scores: Mapping[str, Fidelity], cells: Mapping[str, MapCells], kind: Any, k: int, theme: Theme
) -> tuple[PenaltyScale, dict[str, Json]]:
    found = {name: fidelity.row_errors(k) for name, fidelity in scores.items()}
    scale = PenaltyScale.fitting(kind, found.values(), theme)
    return scale, {name: scale.painted(one, cells.get(name)) for name, one in found.items()}


def measures(request: PageRequest) -> Answer:
    page, overlay = StudyPage(request), request.view.overlay
    if overlay not in get_args(RowMeasure):
        return Answer({"measure-legend": []}, maps={"measures": None})
    maps = {}
    try:
        paints, legend = _suspects(page) if overlay == "labels" else _shaded(page, overlay)
        maps = {page.layout_task(name).key: one for name, one in paints.items()}
    except NotYetError:
        legend = [study_parts.hint(request.problem or f"The overlay of {overlay} is on its way.")]
    except InputError as error:
        legend = [study_parts.hint(str(error))]
    painted = {"maps": maps, "unscored": request.theme.blank}
    return Answer({"measure-legend": [*page.controls, *legend]}, maps={"measures": painted})


def _suspects(page: StudyPage) -> tuple[dict[str, Json], list[Any]]:
    audit = audit_on(page.request, choose_column(page))
    colours = suspect_marks.LabelColours.of(audit.labels, page.theme)
    paint, key = suspect_marks.overlay(colours, audit)
    doubt = "A suspect may still be right."
    if not audit.is_predicted:
        doubt = "The features barely predict this column, so they mean little."
    elif audit.warnings:
        doubt += " The Labels tab has a warning."
    meaning = f"Coloured by the likely label: that of their neighbours in the data. {doubt}"
    hint = element("span", meaning, className="hint")
    legend = element("div", *key, hint, className="suspect-key", tabindex=0)
    return dict.fromkeys(page.request.maps, paint), [legend]


def _shaded(page: StudyPage, overlay: str) -> tuple[dict[str, Json], list[Any]]:
    measure = {"instability": _instability, "density": _density, "residual": _residual}
    shades, values, meaning = measure[overlay](page)
    paints = {name: shades.paint(one) for name, one in values.items()}
    return paints, [*shades.legend(), study_parts.hint(meaning)]


def _instability(page: StudyPage) -> _Measured:
    if not (methods := page.methods_on_show):
        raise InputError("None of these maps can be rerun. Show a t-SNE or a UMAP of ours.")
    found = page.request.conclusion("Rerunning", sweeps.instability, page.reference, methods)
    return shading.instability_shading(page.theme), found.values, _in_full(found)


def _density(page: StudyPage) -> _Measured:
    given = page.reference, page.maps_with()
    found = page.request.conclusion("Measuring density", geometry.densities, *given)
    changes = {name: on_map - found.in_data for name, on_map in found.on_map.items()}
    meaning = f"{found.summary} The colour is the change in a row’s percentile of density."
    return shading.density_shading(page.theme), changes, meaning


def _residual(page: StudyPage) -> _Measured:
    reference = page.reference
    shown = components_shown(page.view, reference.matrix.shape)
    given = reference, shown, None
    found = page.request.conclusion("Finding the components", geometry.components, *given)
    errors = found.reconstruction_error
    shades = shading.residual_shading(float(np.quantile(errors, 0.99)), page.theme)
    meaning = (
        f"Each row’s distance from the plane of principal components {shown[0]} and {shown[1]}: "
        "what that picture leaves out. The same on every map."
    )
    return shades, dict.fromkeys(page.request.maps, errors), meaning


def _in_full(found: Finding) -> str:
    return f"{found.summary} {found.caveat}"
