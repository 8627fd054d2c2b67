"""What a search for settings runs on a worker. The web process names it, so imports are inside."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel, ConfigDict, TypeAdapter

from mapcheck.compute.arrays import Floats, Ints
from mapcheck.compute.evidence.boundary.pairs import Kind
from mapcheck.compute.evidence.islands.continua import continua_of
from mapcheck.compute.evidence.tuning.ranking import Ranking
from mapcheck.compute.evidence.tuning.search_log import Log, Recheck, Searched
from mapcheck.compute.evidence.tuning.search_order import MORE_SEEDS, next_step
from mapcheck.compute.evidence.tuning.stopwatch import OutOfTimeError, Stopwatch
from mapcheck.compute.maps.registry import StoredMethod
from mapcheck.compute.neighbours.metrics import MetricName
from mapcheck.compute.progress import Progress
from mapcheck.compute.sampling import ROWS_OF_A_PREVIEW

# A recheck's fit, with its neighbours and scores, against one of the search, row for row.
_COST_OF_A_RECHECK = 1.8
# Of the budget. The last of it is for the step in hand to stop.
_MOST_KEPT_BACK, _USABLE = 0.5, 0.96

Tests = list[tuple[list[Kind], list[list[int]]]]
"""For each clustering that there was time for: the kind of each pair, and its continua."""


class Plan(BaseModel):
    model_config = ConfigDict(frozen=True)

    metric: MetricName
    candidates: tuple[StoredMethod, ...]
    defaults: int
    """So many of the first candidates are their methods' defaults. The very first is to beat."""
    budget: float
    rows_to_recheck: int
    """Zero if the search has all the rows, or the budget is too small for more."""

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
            deadline = _USABLE * plan.budget - _kept_back(plan, log, rows)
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


def recheck(
    matrix: Floats, sample: Ints, plan: Plan, searched: Searched, progress: Progress
) -> Searched:
    """A neighbourhood is a smaller share of more rows, so a sample's leader may lose there."""
    log = searched.log
    watch, ranking = Stopwatch(plan.budget, log.seconds, log.compiling), plan.ranking(log)
    if ranking.best is ranking.default:
        return searched
    from mapcheck.compute.studies.search_trials import Mapper

    hear = watch.until(_USABLE * plan.budget, lambda seconds: progress(seconds / plan.budget))
    with watch.noting_compiles(), suppress(OutOfTimeError):
        hear(0)
        geodesics = Mapper(matrix[sample], plan.metric).geodesics
        mapper = Mapper(matrix, plan.metric, ROWS_OF_A_PREVIEW)
        maps = (mapper.fit(one.method, hear) for one in (ranking.best, ranking.default))
        leader, default = (mapper.scores(m, geodesics.correlation(m[sample]), hear) for m in maps)
        log.recheck = Recheck(rows=len(matrix), leader=leader, default=default)
    log.seconds, log.compiling = watch.seconds, watch.compiling
    return replace(searched, log_json=log.model_dump_json())


def _kept_back(plan: Plan, log: Log, rows: int) -> float:
    """Seconds for the recheck."""
    ranking = plan.ranking(log)
    fits = sum(min(t.seconds for t in one.trials) for one in (ranking.best, ranking.default))
    cost = _COST_OF_A_RECHECK * fits * plan.rows_to_recheck / rows
    return min(_MOST_KEPT_BACK * plan.budget, cost)
