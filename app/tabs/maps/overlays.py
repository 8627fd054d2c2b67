"""The overlays of the Maps tab that take workers."""

from collections.abc import Mapping
from contextlib import suppress

import numpy as np

from mapcheck.app.polling.request import Answer, Ask, NotYetError
from mapcheck.app.tabs.structure.structure_views import components_shown
from mapcheck.app.tabs.study_page import Sheet
from mapcheck.components.common import shading, study_parts
from mapcheck.compute.arrays import Floats
from mapcheck.compute.evidence.findings import Finding
from mapcheck.compute.studies import geometry, sweeps

_Measured = tuple[shading.Shading, Mapping[str, Floats], str]


def answer(ask: Ask) -> Answer:
    sheet = Sheet(ask)
    measure = {"instability": _instability, "density": _density, "residual": _residual}
    legend = [study_parts.hint(ask.problem or f"The overlay of {ask.view.overlay} is on its way.")]
    maps = {}
    with suppress(NotYetError):
        shades, values, meaning = measure[ask.view.overlay](sheet)
        drawn = ask.reference.drawn
        maps = {sheet.layouts[name].key: shades.paint(one[drawn]) for name, one in values.items()}
        legend = [*shades.legend(), study_parts.hint(meaning)]
    measures = {"maps": maps, "unscored": ask.theme.blank}
    return Answer({"measure-legend": legend}, {"measures": {"data": measures}})


def _instability(sheet: Sheet) -> _Measured:
    methods = {name: sheet.method(name) for name in ("tsne", "umap")}
    found = sheet.ask.conclusion("Rerunning", sweeps.instability, sheet.reference, methods)
    return shading.instability_shading(sheet.theme), found.values, _in_full(found)


def _density(sheet: Sheet) -> _Measured:
    given = sheet.reference, sheet.layouts
    found = sheet.ask.conclusion("Measuring density", geometry.densities, *given)
    changes = {name: on_map - found.in_data for name, on_map in found.on_map.items()}
    meaning = f"{found.summary} The colour is the change in a row’s percentile of density."
    return shading.density_shading(sheet.theme), changes, meaning


def _residual(sheet: Sheet) -> _Measured:
    reference = sheet.reference
    shown = components_shown(sheet.view, reference.matrix.shape)
    given = reference, shown, None
    found = sheet.ask.conclusion("Finding the components", geometry.components, *given)
    errors = found.reconstruction_error
    shades = shading.residual_shading(float(np.quantile(errors, 0.99)), sheet.theme)
    meaning = (
        f"Each row’s distance from the plane of principal components {shown[0]} and {shown[1]}: "
        "what that picture leaves out. The same on every map."
    )
    return shades, dict.fromkeys(sheet.layouts, errors), meaning


def _in_full(found: Finding) -> str:
    return f"{found.summary} {found.caveat}"
