"""The overlays of the Maps tab that take workers."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from mapcheck.app.polling.request import Answer, NotYetError, PageRequest
from mapcheck.app.tabs.structure.structure_views import components_shown
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.common import shading, study_parts
from mapcheck.compute.arrays import Floats
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.studies import geometry, sweeps

_Measured = tuple[shading.Shading, Mapping[str, Floats], str]


def answer(request: PageRequest) -> Answer:
    page = StudyPage(request)
    measure = {"instability": _instability, "density": _density, "residual": _residual}
    legend = [
        study_parts.hint(request.problem or f"The overlay of {request.view.overlay} is on its way.")
    ]
    maps = {}
    with suppress(NotYetError):
        shades, values, meaning = measure[request.view.overlay](page)
        drawn = request.reference.drawn
        maps = {page.layouts[name].key: shades.paint(one[drawn]) for name, one in values.items()}
        legend = [*shades.legend(), study_parts.hint(meaning)]
    measures = {"maps": maps, "unscored": request.theme.blank}
    return Answer({"measure-legend": legend}, {"measures": {"data": measures}})


def _instability(page: StudyPage) -> _Measured:
    methods = {name: page.method(name) for name in ("tsne", "umap")}
    found = page.request.conclusion("Rerunning", sweeps.instability, page.reference, methods)
    return shading.instability_shading(page.theme), found.values, _in_full(found)


def _density(page: StudyPage) -> _Measured:
    given = page.reference, page.layouts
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
    return shades, dict.fromkeys(page.layouts, errors), meaning


def _in_full(found: Finding) -> str:
    return f"{found.summary} {found.caveat}"
