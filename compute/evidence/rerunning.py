"""Fit the reruns that measure stability."""

import numpy as np

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.finding import find_islands
from mapcheck.compute.evidence.stability import MOST_ROWS_RERUN, Reruns, compared, reruns_of
from mapcheck.compute.maps.fit import fit_map
from mapcheck.compute.maps.methods import TSNE, UMAP
from mapcheck.compute.maps.neighbours import nearest
from mapcheck.compute.maps.pca import fit_pca
from mapcheck.compute.maps.progress import Progress, part_of, unheard
from mapcheck.compute.maps.sampling import sampled_rows
from mapcheck.compute.maps.space import Metric, Space


def rerun(
    matrix: Floats, metric: Metric, method: TSNE | UMAP, labels: Ints, progress: Progress = unheard
) -> Reruns:
    count = labels.max() + 1
    if len(matrix) > MOST_ROWS_RERUN:
        rows = sampled_rows(len(matrix), MOST_ROWS_RERUN)
        matrix, labels = matrix[rows], labels[rows]
    plans, found = reruns_of(method, len(matrix)), []
    widest = max(plan.method.graph_width for plan in plans)
    whole = nearest(Space.of(matrix, metric), widest), fit_pca(matrix)
    for number, plan in enumerate(plans):
        part, groups, shared = matrix, labels, whole
        if plan.rows is not None:
            part, groups = matrix[plan.rows], labels[plan.rows]
            shared = nearest(Space.of(part, metric), plan.method.graph_width), fit_pca(part)
        hear = part_of(progress, number / len(plans), (number + 1) / len(plans))
        islands = find_islands(fit_map(plan.method, part, *shared, hear).coords)
        found.append(compared(groups, islands, count))
    jaccard, merged = zip(*found, strict=True)
    return Reruns(np.array([plan.varied for plan in plans]), np.array(jaccard), np.array(merged))
