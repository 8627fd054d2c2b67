"""What a search does next. That follows from what it has found, and never from the clock."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from mapcheck.compute.evidence.tuning.candidates import reseeded, yardstick
from mapcheck.compute.evidence.tuning.ranking import Ranking
from mapcheck.compute.evidence.tuning.search_log import Log
from mapcheck.compute.maps.method import Method

MORE_SEEDS = 2
_FIRST_ROUND = 6
# So few rows, or islands, are judged in about the time of a fit.
_FEW_ROWS, _FEW_ISLANDS = 1000, 4


@dataclass(frozen=True)
class Step:
    method: Method
    judges: bool = False
    """Whether to judge the islands of that map, or to fit it."""


def next_step(log: Log, candidates: Sequence[Method], defaults: int, rows: int) -> Step | None:
    done = {Step(method) for method in (*log.failed, *(one.method for one in log.trials))}
    done |= {Step(method, True) for method in log.failed}
    done |= {Step(one.method, True) for one in log.trials if one.torn is not None}
    return next(
        (step for step in _steps(log, candidates, defaults, rows) if step not in done), None
    )


def _steps(log: Log, candidates: Sequence[Method], defaults: int, rows: int) -> Iterator[Step]:
    """A few settings are tried and the leader is confirmed, so that an early end has an answer."""
    first, rest = candidates[:_FIRST_ROUND], candidates[_FIRST_ROUND:]
    yield from map(Step, [*first[:defaults], *reseeded(first[0], MORE_SEEDS), *first[defaults:]])
    yield from map(Step, yardstick(candidates[:defaults]))
    ranking = Ranking(log, candidates, defaults, hopeful=True)
    if not any(trial.method in rest for trial in log.trials):
        yield from _confirming(ranking)
    yield from map(Step, rest)
    yield from _confirming(ranking)
    yield from (Step(one.method, True) for one in ranking.as_good)
    for one in ranking.settings:
        if rows <= _FEW_ROWS or one.first.islands <= _FEW_ISLANDS:
            yield Step(one.method, True)


def _confirming(ranking: Ranking) -> Iterator[Step]:
    best, default = ranking.best, ranking.default
    yield from (Step(one.method, True) for one in (best, *ranking.defaults, ranking.top))
    yield from map(Step, reseeded(best.method, MORE_SEEDS))
    if ranking.gains(best) == ["faults"]:
        # Its only gain may be the luck of a seed.
        yield from (Step(trial.method, True) for trial in (*default.trials, *best.trials))
