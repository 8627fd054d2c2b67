"""The views of the Structure tab."""

from typing import Any

from mapcheck.app.polling.request import Answer, Ask
from mapcheck.app.state.url_state import View
from mapcheck.app.tabs.structure.trajectory_ends import trajectory
from mapcheck.app.tabs.study_page import Sheet, Views, answer_with
from mapcheck.components.common.shading import density_shading
from mapcheck.components.islands.island_figures import island_map
from mapcheck.components.structure import affinity_view, axes_view, distance_views, shape_views
from mapcheck.compute.evidence.structure.principal_axes import component_count
from mapcheck.compute.maps.registry import TSNE, UMAP
from mapcheck.compute.studies import geometry, shape


def answer(ask: Ask) -> Answer:
    return answer_with(ask, "structure", _VIEWS)


def components_shown(view: View, shape: tuple[int, ...]) -> tuple[int, int]:
    numbers = {str(n): n for n in range(1, component_count(*shape) + 1)}
    return numbers.get(view.across, 1), numbers.get(view.up, 2)


def _distances(sheet: Sheet) -> list[Any]:
    panel = sheet.panel()
    layout, reference = sheet.layout(panel), sheet.reference
    islands, key = sheet.islands(layout), sheet.layouts[panel].key
    sheet.title = f"The islands of {sheet.title}"
    sheet.mark(island_map(layout.coords, key, reference.drawn, islands, None, sheet.theme), [])
    given = reference, sheet.layouts, islands.labels
    found = sheet.ask.conclusion("Comparing distances", geometry.global_distances, *given)
    return distance_views.distances(found, islands.names, sheet.theme)


def _density(sheet: Sheet) -> list[Any]:
    panel = sheet.panel()
    sheet.layout(panel)
    given = sheet.reference, sheet.layouts
    found = sheet.ask.conclusion("Measuring density", geometry.densities, *given)
    shading = density_shading(sheet.theme)
    change = (found.on_map[panel] - found.in_data)[sheet.reference.drawn]
    sheet.mark({"paint": shading.paint(change)}, shading.legend())
    return distance_views.density(found, sheet.view.densmap, sheet.theme)


def _components(sheet: Sheet) -> list[Any]:
    reference = sheet.reference
    count = max(2, component_count(*reference.matrix.shape))
    options = {str(n): f"component {n}" for n in range(1, count + 1)}
    sheet.choose("across", "Across", options, "1")
    sheet.choose("up", "Up", options, "2")
    outcome, shown = sheet.outcome("(none)"), components_shown(sheet.view, reference.matrix.shape)
    sheet.title = f"Components {shown[0]} and {shown[1]}"
    given = reference, shown, outcome
    found = sheet.ask.conclusion("Finding the components", geometry.components, *given)
    sheet.beside(found.coords, f"{reference.digest} {shown}")
    return axes_view.components(found, reference, outcome, sheet.theme)


def _what_they_saw(sheet: Sheet) -> list[Any]:
    panel, selected = sheet.panel(), sheet.selected
    coords, row = sheet.layout(panel).coords, int(selected[0]) if len(selected) == 1 else None
    tsne, umap = sheet.method("tsne"), sheet.method("umap")
    assert isinstance(tsne, TSNE) and isinstance(umap, UMAP)
    given = sheet.reference, tsne, umap, panel, sheet.layouts[panel], row
    found = sheet.ask.conclusion("Weighing the neighbours", geometry.what_they_saw, *given)
    lines, legend = affinity_view.graph_on(coords, found, row, sheet.theme)
    sheet.mark({"extra": lines}, legend + sheet.legend)
    return affinity_view.what_they_saw(found, sheet.reference, row, sheet.theme)


def _dimension(sheet: Sheet) -> list[Any]:
    found = sheet.ask.conclusion("Measuring", shape.intrinsic_dimension, sheet.reference)
    return shape_views.dimension(found, sheet.reference.matrix.shape[1], sheet.theme)


def _topology(sheet: Sheet) -> list[Any]:
    panel = sheet.panel()
    coords, given = sheet.layout(panel).coords, (sheet.reference, panel, sheet.layouts[panel])
    found = sheet.ask.conclusion("Counting", shape.persistent_features, *given)
    marks, legend = shape_views.branch_marks(coords, found.data, sheet.theme)
    sheet.mark({"extra": marks}, legend + sheet.legend)
    return shape_views.topology(found, panel, sheet.reference, sheet.theme)


_VIEWS: Views = {
    "distances": ("Distances", _distances),
    "density": ("Density", _density),
    "components": ("PCA opened up", _components),
    "graph": ("What each method saw", _what_they_saw),
    "dimension": ("Dimension", _dimension),
    "topology": ("Topology", _topology),
    "trajectory": ("Trajectory", trajectory),
}
