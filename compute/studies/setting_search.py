"""What a search for settings runs on a worker. The web process names it, so imports are inside."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.pairs import Kind
from mapcheck.compute.evidence.islands.continua import continua_of
from mapcheck.compute.evidence.tuning.ranking import Ranking
from mapcheck.compute.evidence.tuning.search_log import AllRows, Carried, Log, Searched
from mapcheck.compute.evidence.tuning.search_order import MORE_SEEDS, next_step
from mapcheck.compute.evidence.tuning.stopwatch import OutOfTimeError, Stopwatch
from mapcheck.compute.maps.registry import StoredMethod
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress, part_of
from mapcheck.compute.sampling import ROWS_OF_A_PREVIEW

# A fit of all the rows, with its neighbours and scores, against one of the sample, row for row.
_COST_OF_ALL_ROWS = 1.4
_MOST_KEPT_BACK = 0.6

Tests = list[tuple[list[Kind], list[list[int]]]]
"""For each clustering that there was time for: the kind of each pair, and its continua."""


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)

    metric: MetricName
    candidates: tuple[StoredMethod, ...]
    defaults: int
    """So many of the first candidates are their methods' defaults. The very first is to beat."""
    budget: float
    all_rows: int

    def ranking(self, log: Log) -> Ranking:
        return Ranking(log, self.candidates, self.defaults)


@dataclass(frozen=True, eq=False)
class ClusteringTests:
    tests_json: str
    seconds: float
    compiling: float

    @property
    def tests(self) -> Tests:
        return TypeAdapter(Tests).validate_json(self.tests_json)


def judge_clusterings(
    matrix: Floats, metric: MetricName, labels: Ints, seconds: float, progress: Progress
) -> ClusteringTests:
    """`labels` has a row for each clustering."""
    watch, tests = Stopwatch(seconds), Tests()
    with watch.noting_compiles(), suppress(OutOfTimeError):
        from mapcheck.compute.evidence.boundary.all_pairs import judge_pairs

        for one in labels:
            hear = watch.until(seconds, lambda _: progress(len(tests) / len(labels)))
            judged = judge_pairs(matrix, metric, one, hear)
            tests.append((judged.kinds.tolist(), continua_of(judged, int(one.max() + 1))))
    return ClusteringTests(
        TypeAdapter(Tests).dump_json(tests).decode(), watch.seconds, watch.compiling
    )


def search(
    matrix: Floats,
    plan: Plan,
    before: Searched | ClusteringTests | None,
    pause_at: float,
    progress: Progress,
) -> Searched:
    """Go on from `before`, until `pause_at` seconds are used and the step in hand has ended."""
    log, earlier = Log(), before if isinstance(before, Searched) else None
    if earlier and (log := earlier.log).is_over:
        return earlier
    if isinstance(before, ClusteringTests):
        log = Log(seconds=before.seconds, compiling=before.compiling)
    watch = Stopwatch(plan.budget, log.seconds, log.compiling)
    start, rows = watch.charged, len(matrix)
    if earlier and start >= pause_at and pause_at < plan.budget:
        return earlier

    def report(seconds: float) -> None:
        by_work = len(log.trials) / (len(plan.candidates) + 4 * MORE_SEEDS)
        by_time = (seconds - start) / (pause_at - start) if pause_at > start else 1
        progress(min(1, max(by_time, by_work * (pause_at >= plan.budget))))

    with watch.noting_compiles():
        from mapcheck.compute.studies.search_trials import Trials

        trials = Trials(matrix, plan.metric, log, earlier, watch)
        if not log.trials:
            # Whatever the budget, there is an answer.
            trials.fit(plan.candidates[0], watch.until(np.inf, report))
        while step := next_step(log, plan.candidates, plan.defaults, rows):
            deadline = plan.budget - _kept_back(plan, log, rows)
            log.is_over = watch.charged >= deadline
            if log.is_over or watch.charged >= pause_at:
                break
            with suppress(OutOfTimeError):
                (trials.judge if step.judges else trials.fit)(
                    step.method, watch.until(deadline, report)
                )
        else:
            log.is_complete = log.is_over = True
    log.seconds, log.compiling = watch.seconds, watch.compiling
    return Searched(log.model_dump_json(), np.array(trials.coords), np.array(trials.islands))


def carry_over(
    matrix: Floats, sample: Ints, plan: Plan, searched: Searched, progress: Progress
) -> Carried:
    """Fit the best setting on all the rows, and the default too if the budget has room for it."""
    log = searched.log
    watch, ranking = Stopwatch(plan.budget, log.seconds, log.compiling), plan.ranking(log)
    from mapcheck.compute.studies.search_trials import Mapper

    methods = [*dict.fromkeys([ranking.best.method, ranking.default.method])]
    on_sample = Mapper(matrix[sample], plan.metric)
    mapper = Mapper(matrix, plan.metric, ROWS_OF_A_PREVIEW)
    maps = [mapper.fit(methods[0], part_of(progress, 0, 1 / len(methods)))]
    if methods[1:] and watch.charged < plan.budget:
        with suppress(OutOfTimeError):
            maps.append(mapper.fit(methods[1], watch.until(plan.budget, lambda _: progress(0.75))))
    geodesics: Sequence[float] = [on_sample.geodesics.correlation(one[sample]) for one in maps]
    best, *default = mapper.scores(maps, geodesics)
    record = AllRows(
        best=best,
        default=next(iter(default), None),
        neighbour_recall=mapper.neighbour_recall,
        seconds=watch.seconds - log.seconds,
    )
    return Carried(record.model_dump_json(), maps[0], maps[1] if default else None)


def _kept_back(plan: Plan, log: Log, rows: int) -> float:
    """Seconds for the maps of all the rows, where the search is on a sample."""
    if rows == plan.all_rows:
        return 0
    ranking = plan.ranking(log)
    fits = sum(min(t.seconds for t in one.trials) for one in {ranking.best, ranking.default})
    return min(_MOST_KEPT_BACK * plan.budget, _COST_OF_ALL_ROWS * fits * plan.all_rows / rows)
