"""The data's own shape: its dimension, its topology, and the order of rows along it."""

import numpy as np

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted
from mapcheck.compute.evidence.explain.outcomes import column_of, times_of
from mapcheck.compute.evidence.findings import (
    PERSISTS,
    BranchPoint,
    Dimension,
    Features,
    Topology,
    Trajectory,
)
from mapcheck.compute.evidence.ranks import spearman
from mapcheck.compute.evidence.structure import dimension, ordering, topology
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, low_priority, task_of
from mapcheck.compute.maps.layout import Layout
from mapcheck.compute.neighbours.classical_scaling import note_on_scaling
from mapcheck.compute.studies.map_tasks import graph_task
from mapcheck.compute.studies.variants import on_sample, subsampled

_FIRMNESS = {0.9: "is stable", 0.7: "holds only roughly", -np.inf: "is unstable"}
_FOLLOWS = 0.5


def intrinsic_dimension(reference: Reference) -> Study[Dimension]:
    part = subsampled(reference)
    task = task_of(
        dimension.growth, dimension.DimensionCurves, "Measuring the dimension", part, part.metric
    )
    return Study([task], lambda result: _dimension(result(task), _limits(part, reference)))


def _limits(part: Reference, whole: Reference) -> str:
    return f"{on_sample(part, whole)} {note_on_scaling(whole.metric)}".rstrip()


def _dimension(found: dimension.DimensionCurves, sampled: str) -> Dimension:
    at = -1 if found.plateau is None else found.plateau
    value, low, high = (float(part[0, at]) for part in (found.values, found.low, found.high))
    # Eckmann and Ruelle: n rows can show about 2 log10(n) dimensions.
    most = 2 * np.log10(found.rows)
    enough = f"{found.rows:,} distinct rows are enough to show that."
    if value > most:
        enough = f"{found.rows:,} distinct rows can show only about {most:.0f}: it may be more."
    lead = f"about {value:.1f} dimensions ({low:.1f} to {high:.1f})"
    if found.plateau is None:
        lead += " at the largest scale, but the estimate never levels off: it depends on the scale"
    else:
        least, greatest = found.values.min(), found.values.max()
        lead += f"; over all scales, the estimates run from {least:.1f} to {greatest:.1f}"
    caveat = (
        "An estimate. The intervals are of 95% and allow only for chance: noise raises it at "
        "small scales, and edges lower it at large ones."
    )
    if found.axes:
        caveat += f" Measured on the {found.axes} principal axes that stand above a floor of noise."
    curves = np.stack([found.values, found.low, found.high], axis=1)
    return Dimension(
        f"The data has {lead}. {enough}",
        caveat + sampled,
        value,
        (low, high),
        bool(value <= most),
        found.plateau is not None,
        found.k,
        dict(zip(dimension.ESTIMATORS, curves, strict=True)),
        lead,
        enough,
    )


def persistent_features(
    reference: Reference, label: str, layout: Task[Layout] | None
) -> Study[Topology]:
    part, doing = subsampled(reference), "Counting pieces, loops and branches"
    rows = reference.rows_of(part)
    tasks = [
        low_priority(
            task_of(topology.shape_of_data, topology.TopologyRuns, doing, part, part.metric)
        )
    ]
    if layout:
        tasks.append(task_of(topology.shape_of_map, topology.TopologyRuns, doing, layout, rows))

    def conclude(result: Results) -> Topology:
        data, *maps = (_features(result(task), rows) for task in tasks)
        summary = f"The data has {data.in_words}."
        for seen in maps:
            counts = [(f.components, f.loops, len(f.branch_points)) for f in (data, seen)]
            shows = "the same" if counts[0] == counts[1] else seen.in_words
            summary += f" {label} shows {shows}."
        caveat = (
            "The median count in 12 runs: three scales, by four random samples of up to 1,500 "
            "rows. Small loops and short arms do not show. Two components are parted by an "
            "empty stretch, and not just a thin one."
        )
        return Topology(
            summary, caveat + _limits(reference, reference), data, maps[0] if maps else None
        )

    return Study(tasks, conclude)


def _features(shape: topology.TopologyRuns, rows: Ints) -> Features:
    components, loops = map(topology.usual, (shape.components, shape.loops))
    found = zip(rows[shape.branch_rows], shape.branch_arms, shape.branch_shares, strict=True)
    points = [BranchPoint(int(row), int(arms), float(share)) for row, arms, share in found]
    return Features(
        components,
        loops,
        (float(np.mean(shape.components == components)), float(np.mean(shape.loops == loops))),
        [point for point in points if point.recurrence >= PERSISTS],
        [point for point in points if point.recurrence < PERSISTS],
        shape,
    )


def trajectory(
    reference: Reference, start: Ints | None, end: Ints | None, column: str | None
) -> Study[Trajectory]:
    if start is not None and end is not None and (both := len(np.intersect1d(start, end))):
        raise InputError(f"The start and the end share {counted(both, 'row')}. Choose two places.")
    times = times_of(reference, column) if column else None
    name = str(column_of(reference, column).name) if column else ""
    given = reference, reference.metric, graph_task(reference, 0), start, end
    task = task_of(ordering.ordering, ordering.Ordering, "Ordering the rows", *given)

    def conclude(result: Results) -> Trajectory:
        found = result(task)
        stability, way = float(np.nan_to_num(found.reruns).min()), found.on_the_way
        firm = next(words for least, words in _FIRMNESS.items() if stability >= least)
        summary = f"The order of the {counted(int(way.sum()), 'row')} on the way {firm}"
        summary += f" ({stability:.2f})."
        if not found.is_connected:
            summary = f"The data does not join the two ends: the path jumps a gap. {summary}"
        agreement = direction = None
        if times is not None:
            agreement = spearman(found.places[way], times[way])
            if abs(agreement) >= _FOLLOWS:
                direction = "forward" if agreement > 0 else "backward"
            how = f"runs {direction} in" if direction else "does not follow"
            summary += f" It {how} {name} ({np.nan_to_num(agreement):+.2f})."
        warning = (
            f"{name} is itself a feature, so its agreement is no evidence."
            if name in reference.shares
            else ""
        )
        caveat = (
            f"By distances along the graph of each row’s {ordering.NEIGHBOURS} nearest. The "
            "numbers are rank correlations: the lowest with eight other graphs, and that with the "
            "time. Any long cloud has a stable order, and ends that were picked by their time will "
            "agree with it in part."
        )
        return Trajectory(
            f"{summary} {warning}".strip(),
            caveat,
            found.places,
            way,
            found.path,
            found.is_connected,
            stability,
            times,
            agreement,
            direction,
            warning,
        )

    return Study([task], conclude)
