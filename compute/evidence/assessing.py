"""All the evidence on some groups, in this process."""

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.confounds import explanations, factors_of
from mapcheck.compute.evidence.grouping import Grouping
from mapcheck.compute.evidence.judging import judge_pairs
from mapcheck.compute.evidence.report import Report, report_on
from mapcheck.compute.evidence.rerunning import rerun
from mapcheck.compute.evidence.web import neighbours_needed
from mapcheck.compute.maps.mapper import Mapper
from mapcheck.compute.maps.methods import TSNE, UMAP


def assess(
    reference: Reference, mapper: Mapper, grouping: Grouping, rerun_with: TSNE | UMAP | None
) -> Report:
    matrix, metric, labels = reference.matrix, reference.metric, grouping.labels
    graph, reruns = mapper.neighbours(neighbours_needed(len(matrix))), None
    with mapper.stage("Judging the boundaries") as progress:
        judged = judge_pairs(matrix, metric, graph, labels, progress)
    if rerun_with:
        with mapper.stage(f"Rerunning {rerun_with.label}") as progress:
            reruns = rerun(matrix, metric, rerun_with, labels, progress)
    explained = explanations(factors_of(reference), grouping, graph.neighbours)
    return report_on(reference, grouping, judged, explained, reruns)
