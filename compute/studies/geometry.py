"""What the maps do to distances and to density, and what each method worked from."""

from collections.abc import Sequence

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, joined
from mapcheck.compute.evidence.explain.outcomes import Outcome
from mapcheck.compute.evidence.findings import Affinities, Components, Densities, Distances
from mapcheck.compute.evidence.ranks import spearman
from mapcheck.compute.evidence.structure import affinities, distances, principal_axes
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, task_of
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.maps.limits import DEFAULT_K
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.tsne import TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.studies.map_tasks import MapTasks, graph_task

Maps = Sequence[tuple[MapSpec, MapTasks]]

_FEWEST_ISLANDS = 4
_KEPT, _PARTLY_KEPT = 0.7, 0.4
_CARRIES = 0.1


def global_distances(reference: Reference, maps: Maps, labels: Ints) -> Study[Distances]:
    layouts = {spec.name: tasks.whole for spec, tasks in maps}
    space, graph = (reference, reference.metric), graph_task(reference, 0)
    doing = "Comparing distances"
    diagrams = {
        n: task_of(distances.shepard, distances.Shepard, doing, *space, m)
        for n, m in layouts.items()
    }
    layers = {
        "data": task_of(
            distances.connectivity_of_data, distances.Connectivity, doing, *space, graph, labels
        ),
        **{
            n: task_of(distances.connectivity_of_map, distances.Connectivity, doing, m, labels)
            for n, m in layouts.items()
        },
    }

    def conclude(result: Results) -> Distances:
        shepard = {name: result(task) for name, task in diagrams.items()}
        between = {name: result(task).between_islands for name, task in layers.items()}
        enough = labels.max() + 1 >= _FEWEST_ISLANDS
        of_islands = {
            n: spearman(between["data"], between[n]) if enough else np.nan for n in layouts
        }
        correlation = {name: found.correlation for name, found in shepard.items()}
        one = next(iter(shepard.values()))
        pairs = (
            f"estimated from {one.pairs:,} seeded random pairs"
            if one.estimated
            else f"over all {one.pairs:,} pairs"
        )
        return Distances(
            _ranked("The order of distances", correlation, maps),
            f"Spearman’s rank correlation, {pairs} of rows. Two islands’ distance is an estimate: "
            "the mean over 500 pairs of their rows. A high score does not make any one gap a "
            "measurement.",
            shepard,
            correlation,
            of_islands,
            between,
            {name: result(task).components for name, task in layers.items()},
        )

    return Study([*diagrams.values(), *layers.values()], conclude)


def densities(reference: Reference, maps: Maps) -> Study[Densities]:
    layouts = {spec.name: tasks.whole for spec, tasks in maps}
    graph = graph_task(reference, 0)
    tasks = {
        n: task_of(distances.density, distances.Density, "Measuring density", graph, m)
        for n, m in layouts.items()
    }

    def conclude(result: Results) -> Densities:
        found = {name: result(task) for name, task in tasks.items()}
        correlation = {name: one.correlation for name, one in found.items()}
        return Densities(
            _ranked("Local density", correlation, maps),
            f"Spearman’s rank correlation of each row’s distance to its {DEFAULT_K}th nearest. "
            "t-SNE and UMAP even density out by design; UMAP’s option densMAP tries to keep it.",
            correlation,
            next(iter(found.values())).in_data,
            {name: one.on_map for name, one in found.items()},
        )

    return Study(list(tasks.values()), conclude)


def _ranked(what: str, scores: dict[str, float], maps: Maps) -> str:
    called = {spec.name: spec.label_in_sentence for spec, _ in maps}
    verbs: dict[str, list[str]] = {"kept": [], "partly kept": [], "lost": []}
    for name, score in sorted(scores.items(), key=lambda entry: -np.nan_to_num(entry[1])):
        if not np.isnan(score):
            verb = "kept" if score >= _KEPT else "partly kept" if score >= _PARTLY_KEPT else "lost"
            verbs[verb].append(f"{called[name]} ({score:.2f})")
    parts = [f"{verb} by {joined(names)}" for verb, names in verbs.items() if names]
    return f"{what} is {'; '.join(parts) or 'undefined, as all the distances are equal'}."


def components(
    reference: Reference, shown: tuple[int, int], column: str | None
) -> Study[Components]:
    task = task_of(
        principal_axes.principal_axes,
        principal_axes.Axes,
        "Finding the components",
        reference.with_coordinates,
    )
    outcome = Outcome.of(reference, column) if column else None

    def conclude(result: Results) -> Components:
        found = result(task)
        count, shares = len(found.variances), found.shares
        if not all(1 <= number <= max(count, 2) for number in shown):
            raise InputError(f"The components run from 1 to {count}, so {shown} cannot be shown.")
        first, second = (min(number, count) - 1 for number in shown)
        enough = int(np.searchsorted(shares.cumsum(), 0.9 - 1e-12)) + 1
        reach = (
            f"it takes {enough} to hold 90%"
            if enough <= count
            else f"the first {count} hold {shares.sum():.0%}"
        )
        carried, warning = None, ""
        if outcome:
            carried = principal_axes.carried(found, outcome.values, outcome.is_class)
            best = int(carried.argmax())
            if best > 1 and best not in (first, second) and carried[best] >= _CARRIES:
                warning = (
                    f"Component {best + 1} holds only {shares[best]:.1%} of the variance, yet it "
                    f"follows {outcome.name} most closely ({carried[best]:.0%} of it does). "
                    "Dropping small components would lose that."
                )
        held = shares[list({first, second})].sum()
        return Components(
            f"Components {shown[0]} and {shown[1]} hold {held:.0%} of the variance; {reach}. "
            f"{warning}".strip(),
            "Variance is not importance, and depends on the scaling. A row’s reconstruction error "
            f"is its distance from the plane that is shown.{reference.on_coordinates}",
            shown,
            found.variances,
            shares,
            found.loadings,
            found.scores[:, [first, second]] * [1, count > 1],
            found.reconstruction_error((first, second)),
            carried,
            warning,
        )

    return Study([task], conclude)


def affinity_graphs(
    reference: Reference, tsne: TSNE, umap: UMAP, called: str, layout: Task[Layout], row: int | None
) -> Study[Affinities]:
    graph, doing = graph_task(reference, umap.graph_width), "Weighing the neighbours"
    edges = task_of(affinities.fuzzy_edges, affinities.Edges, doing, graph, umap, layout)
    wide = graph_task(reference, max(tsne.graph_width, umap.graph_width))
    given = wide, reference.metric, tsne, umap, row
    from_row = task_of(affinities.row_affinities, affinities.RowAffinities, doing, *given)
    seen = [] if row is None else [from_row]

    def conclude(result: Results) -> Affinities:
        found = result(edges)
        drawn = f" A random {len(found.weights):,} of the {found.count:,} edges are drawn."
        return Affinities(
            f"The fuzzy neighbour graph has {counted(found.strong, 'strong edge')}, and "
            f"{called} tears {f'{found.torn:,}' if found.torn else 'none'} of them.",
            f"An edge is strong from a membership of {affinities.STRONG}, and torn if it is "
            f"{affinities.TORN} times as long on the map as the neighbourhoods at its ends."
            f"{drawn * (len(found.weights) < found.count)}",
            found,
            result(seen[0]) if seen else None,
        )

    return Study([edges, *seen], conclude)
