"""The views of the Structure tab."""

from typing import Any

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.state.url_state import View
from mapcheck.app.tabs.structure.trajectory_ends import trajectory
from mapcheck.app.tabs.study_page import StudyPage, Views, answer_with
from mapcheck.components.common.shading import density_shading
from mapcheck.components.structure import affinity_view, axes_view, distance_views, shape_views
from mapcheck.compute.evidence.structure.principal_axes import component_count
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.studies import geometry, shape


def answer(request: PageRequest) -> Answer:
    return answer_with(request, "structure", _VIEWS)


def components_shown(view: View, shape: tuple[int, ...]) -> tuple[int, int]:
    numbers = {str(n): n for n in range(1, component_count(*shape) + 1)}
    return numbers.get(view.across, 1), numbers.get(view.up, 2)


def _distances(page: StudyPage) -> list[Any]:
    spec = page.choose_map()
    page.layout(spec)
    islands, maps = page.islands(spec), page.maps_with(spec)
    page.title = f"The islands of {spec.label_in_sentence}"
    page.mark_islands(spec)
    given = page.reference, maps, islands.labels
    found = page.request.conclusion("Comparing distances", geometry.global_distances, *given)
    return distance_views.distances(found, [one for one, _ in maps], islands.names, page.theme)


def _density(page: StudyPage) -> list[Any]:
    spec = page.choose_map()
    page.layout(spec)
    maps, shading = page.maps_with(spec), density_shading(page.theme)
    found = page.request.conclusion("Measuring density", geometry.densities, page.reference, maps)
    change = found.on_map[spec.name] - found.in_data
    page.mark({"paint": shading.paint(change)}, shading.legend())
    return distance_views.density(found, [one for one, _ in maps], page.theme)


def _components(page: StudyPage) -> list[Any]:
    reference = page.reference
    count = max(2, component_count(*reference.matrix.shape))
    options = {str(n): f"component {n}" for n in range(1, count + 1)}
    page.choose("across", "Across", options, "1")
    page.choose("up", "Up", options, "2")
    outcome, shown = page.outcome("(none)"), components_shown(page.view, reference.matrix.shape)
    page.title = f"Components {shown[0]} and {shown[1]}"
    given = reference, shown, outcome
    found = page.request.conclusion("Finding the components", geometry.components, *given)
    page.beside(found.coords, f"{reference.digest} {shown}")
    return axes_view.components(found, reference, outcome, page.theme)


def _affinities(page: StudyPage) -> list[Any]:
    spec, selected = page.choose_map(), page.selected
    coords, row = page.layout(spec).coords, int(selected[0]) if len(selected) == 1 else None
    tsne, umap = (page.request.map_named(method.name).method for method in (TSNE, UMAP))
    assert isinstance(tsne, TSNE) and isinstance(umap, UMAP)
    given = page.reference, tsne, umap, spec.label_in_sentence, page.layout_task(spec.name), row
    found = page.request.conclusion("Weighing the neighbours", geometry.affinity_graphs, *given)
    lines, legend = affinity_view.graph_on(coords, found, row, page.theme)
    page.mark({"marks": lines}, legend + page.legend)
    return affinity_view.affinity_graphs(found, page.reference, row, page.theme)


def _dimension(page: StudyPage) -> list[Any]:
    found = page.request.conclusion("Measuring", shape.intrinsic_dimension, page.reference)
    return shape_views.dimension(found, page.reference.matrix.shape[1], page.theme)


def _topology(page: StudyPage) -> list[Any]:
    spec = page.choose_map()
    coords, given = (
        page.layout(spec).coords,
        (page.reference, spec.label, page.request.tasks_of(spec).whole),
    )
    found = page.request.conclusion("Counting", shape.persistent_features, *given)
    marks, legend = shape_views.branch_marks(coords, found.data, page.theme)
    page.mark({"marks": marks}, legend + page.legend)
    return shape_views.topology(found, spec.label, page.reference, page.theme)


_VIEWS: Views = {
    "distances": ("Distances", _distances),
    "density": ("Density", _density),
    "components": ("PCA opened up", _components),
    "graph": ("What each method saw", _affinities),
    "dimension": ("Dimension", _dimension),
    "topology": ("Topology", _topology),
    "trajectory": ("Trajectory", trajectory),
}
