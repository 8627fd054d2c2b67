"""The maps, scores and verdicts of a report."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

from mapcheck.compute.data.pictures.picture_source import Thumbnail
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.explain.contrast import Contrast, contrast
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.islands.verdicts import report_on
from mapcheck.compute.evidence.report_content import (
    THUMBNAIL_BYTES,
    THUMBNAIL_SIDE,
    ReportContent,
    ScoredMap,
)
from mapcheck.compute.evidence.summary.outcome_column import OutcomeColumn
from mapcheck.compute.evidence.summary.summary_content import summarise
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task
from mapcheck.compute.maps.limits import LARGEST_K, check_at_most, curve_length
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.studies.island_study import explain, plan_islands, plan_reruns
from mapcheck.compute.studies.map_tasks import plan_map

_OTHER_KS = (5, 15, 50)


def plan_report(
    reference: Reference,
    specs: Sequence[MapSpec],
    k: int,
    grouping: Grouping,
    source: str,
    rerun_with: NeighbourEmbedding | None,
    summary_map: MapSpec,
    outcome: OutcomeColumn | None,
) -> Study[ReportContent]:
    """`source` says in words where the groups come from.

    Labels, keywords and typical rows are in the report only if the groups have their captions.
    """
    check_at_most("k", k, LARGEST_K, len(reference))
    maps = [(spec, plan_map(reference, spec)) for spec in specs]
    drawing = plan_map(reference, summary_map).layout
    judging = plan_islands(reference, grouping)
    reruns = plan_reruns(reference, grouping.labels, rerun_with) if rerun_with else None

    def conclude(result: Results) -> ReportContent:
        scored = {s.name: ScoredMap(s, result(t.layout), result(t.fidelity)) for s, t in maps}
        explained = explain(reference, grouping, result(judging.graph))
        stability = reruns.conclude(result) if reruns else None
        verdicts = report_on(
            reference,
            grouping,
            result(judging.pairs),
            explained,
            stability,
            describes=bool(grouping.captions),
        )
        apart = [contrast(reference, one.rows, without=grouping.column) for one in verdicts.islands]
        if not grouping.captions:
            apart = list(map(_without_annotated_values, apart))
        ks = sorted({k, *(other for other in _OTHER_KS if other <= curve_length(len(reference)))})
        errors = {n: {name: one.fidelity.row_errors(n) for name, one in scored.items()} for n in ks}
        small = _thumbnails(reference, grouping)
        coords = result(drawing).coords
        summary = summarise(reference, grouping, verdicts, coords, summary_map, outcome)
        judged = source, grouping, verdicts, apart
        return ReportContent(reference, k, scored, errors, *judged, small, summary, summary_map)

    tasks: list[Task[Any]] = [task for _, one in maps for task in (one.layout, one.fidelity)]
    tasks += [judging.graph, judging.pairs, *(reruns.tasks if reruns else ())]
    tasks += [drawing] if drawing.key not in {task.key for task in tasks} else []
    return Study(tasks, conclude)


def _without_annotated_values(found: Contrast) -> Contrast:
    """To say that its species is Gentoo would name the group all the same."""
    kept = [one for one in found.differences if one.is_feature or one.level is None]
    return replace(found, differences=kept)


def _thumbnails(reference: Reference, grouping: Grouping) -> dict[int, Thumbnail]:
    """Each group's first before any group's second, until the room is used."""
    pictures, found, room = reference.dataset.pictures_on_show, {}, THUMBNAIL_BYTES
    in_turn = chain.from_iterable(zip_longest(*(one.typical for one in grouping.captions)))
    for row in (row for row in in_turn if row is not None):
        small = pictures and pictures.thumbnail(int(reference.positions[row]), THUMBNAIL_SIDE)
        # In the file they are base64.
        if small and (room := room - 4 * len(small.content) // 3) >= 0:
            found[row] = small
    return found


def source_in_words(grouping: Grouping, spec: MapSpec) -> str:
    """`spec` is the map that the groups were found on, if they were."""
    if grouping.source == "map":
        return spec.called if spec.method else f"the data’s own {spec.called}"
    return f"the column {grouping.column}" if grouping.column else "named lassos"
