"""Recommend settings: the tasks of a search, and what follows from them."""

import math
from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.preprocess.first_warnings import WHAT_TO_BRING
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.tuning import clusterings as clustering
from mapcheck.compute.evidence.tuning import tuning_sentences as sentences
from mapcheck.compute.evidence.tuning.candidates import USUAL_METHODS, candidates, varied_in
from mapcheck.compute.evidence.tuning.library_code import library_code
from mapcheck.compute.evidence.tuning.methods_paragraph import methods_paragraph
from mapcheck.compute.evidence.tuning.recommendation import Recommendation, Tried
from mapcheck.compute.evidence.tuning.search_log import Searched
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import Task, low_priority, task_of
from mapcheck.compute.maps.limits import DEFAULT_K, most_k
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.maps.registry import USUAL_METHOD, method_from, method_named
from mapcheck.compute.sampling import MOST_ROWS_EXACT, sampled_rows
from mapcheck.compute.studies import setting_search
from mapcheck.compute.studies.setting_search import ClusteringTests, Plan
from mapcheck.compute.studies.variants import subsampled

BUDGET = 60
_MOST_ROWS_WHOLE, _ROWS_OF_A_SAMPLE = 5000, 3000
_LONGEST_BUDGET = 86_400
_ROWS_RECHECKED_IN_A_MINUTE = 20_000
# Of the budget, for clusterings that were found in the data and for those that were asked for.
_SHARE_FOR_FOUND, _SHARE_FOR_NAMED = 0.4, 0.7

Columns = Mapping[str, "pd.Series[Any]"]


def tuning(
    reference: Reference,
    budget: float = BUDGET,
    methods: Sequence[str] = USUAL_METHODS,
    clusterings: Columns | None = None,
    seed: int = 0,
    parts: int = 1,
) -> Study[Recommendation | None]:
    """It concludes None until the first map is there.

    Without `clusterings`, any family of them in the data is tested. A search in several `parts`
    lets other work use its worker in between, and keeps what it has if it is stopped.
    """
    _check(reference, budget)
    is_small = len(reference) <= _MOST_ROWS_WHOLE
    sample = subsampled(reference, _MOST_ROWS_WHOLE if is_small else _ROWS_OF_A_SAMPLE)
    more = _rows_to_recheck(len(reference), len(sample), budget)
    defaults = _defaults(reference, methods, seed, len(sample))
    plan = Plan(
        metric=reference.metric,
        candidates=tuple(candidates(defaults, len(sample), len(reference))),
        defaults=len(defaults),
        budget=budget,
        rows_to_recheck=more,
    )
    seconds = _SHARE_FOR_NAMED * budget
    if clusterings is None:
        clusterings = {name: column_of(reference, name) for name in clustering.family_in(reference)}
        seconds = _SHARE_FOR_FOUND * budget
    groupings, tests = clustering.coarsest_first(clusterings), None
    if groupings:
        labels = np.array([one.labels for one in groupings.values()])
        given = reference, reference.metric, labels, seconds
        doing = "Testing the clusterings"
        tests = task_of(setting_search.judge_clusterings, ClusteringTests, doing, *given)

    searches: list[Task[Searched]] = []
    for part in range(1, parts + 1):
        before = searches[-1] if searches else tests
        step = sample, plan, before, budget if part == parts else budget * part / parts
        searches.append(
            task_of(setting_search.search, Searched, "Trying settings", *step, lane="compiling")
        )
    if more:
        larger = reference.part(sampled_rows(len(reference), more))
        again = larger, larger.rows_of(sample), plan, searches[-1]
        doing = f"Checking the choice on {more:,} rows"
        searches.append(task_of(setting_search.recheck, Searched, doing, *again, lane="compiling"))

    def conclude(result: Results) -> Recommendation | None:
        if (searched := next(filter(None, map(result, reversed(searches))), None)) is None:
            return None
        log = searched.log
        sizes = min(DEFAULT_K, most_k(len(sample))), len(sample), len(reference)
        outcome = sentences.Outcome(log, plan.ranking(log), plan.candidates, budget, *sizes)
        tested = result(tests).tests if tests else []
        verdicts = [
            clustering.verdict_on(name, grouping, *(tested[n] if n < len(tested) else (None, [])))
            for n, (name, grouping) in enumerate(groupings.items())
        ]
        is_final = bool(result(searches[-1])) if more else log.is_over
        rows = reference.rows_of(sample)
        return _recommendation(reference, outcome, searched, verdicts, rows, is_final)

    tasks: list[Task[Any] | None] = [tests, *searches]
    return Study([low_priority(task) for task in tasks if task], conclude, is_gradual=True)


def _recommendation(
    reference: Reference,
    outcome: sentences.Outcome,
    searched: Searched,
    verdicts: list[clustering.Clustering],
    rows: Ints,
    is_final: bool,
) -> Recommendation:
    ranking, best = outcome.ranking, outcome.best
    as_good, spans = ranking.as_good, ranking.range
    if outcome.is_overturned:
        as_good, spans = [best], {name: (at, at) for name, at in varied_in(best.method).items()}
    tried = [
        Tried(
            one.first,
            len(one.trials),
            one is best,
            one is ranking.default,
            one in as_good,
            searched.coords[one.place],
        )
        for one in ranking.settings
    ]
    advice, reasons = sentences.advice(outcome), sentences.reasons(outcome)
    on_range, on_clusterings = sentences.on_range(outcome), clustering.on_clusterings(verdicts)
    return Recommendation(
        summary=" ".join(filter(None, (advice, reasons, on_range, on_clusterings))),
        caveat=sentences.caveat(outcome),
        advice=advice,
        reasons=reasons,
        tried=tried,
        range=spans,
        on_range=on_range,
        code=library_code(reference, best.method),
        methods=methods_paragraph(reference, outcome, verdicts),
        clusterings=verdicts,
        on_clusterings=on_clusterings,
        k=outcome.k,
        rows=rows,
        on_sample=f" (on {len(rows):,} random rows)" * (len(rows) < len(reference)),
        rows_rechecked=outcome.log.recheck.rows if outcome.log.recheck else None,
        is_final=is_final,
        is_complete=outcome.log.is_complete,
        seconds=outcome.log.seconds,
    )


def _rows_to_recheck(rows: int, searched: int, budget: float) -> int:
    affordable = min(int(_ROWS_RECHECKED_IN_A_MINUTE * budget / 60), MOST_ROWS_EXACT)
    is_worth_it = searched < rows and affordable >= min(rows, 2 * searched)
    return min(rows, affordable) * is_worth_it


def _check(reference: Reference, budget: object) -> None:
    is_number = isinstance(budget, Real) and not isinstance(budget, bool)
    seconds = float(budget) if is_number else math.nan  # type: ignore[arg-type]
    if not 0 < seconds <= _LONGEST_BUDGET:
        raise InputError(
            f"The budget is {quoted(budget)}, but it should be a number of seconds, above 0 and "
            f"at most {_LONGEST_BUDGET:,}."
        )
    if reference.is_only_a_map:
        raise InputError(f"The file holds a map, but no data to draw one from. {WHAT_TO_BRING}")


def _defaults(reference: Reference, methods: Sequence[str], seed: int, rows: int) -> list[Method]:
    """The first is the one to beat: UMAP if it is among them, and PCA only if nothing else is."""
    if not (names := [*dict.fromkeys(method_named(name).name for name in methods)]):
        raise InputError(f"No method was given. Name some, such as {' or '.join(USUAL_METHODS)}.")
    names.sort(key=lambda name: (name != USUAL_METHOD, name == PCA.name))
    return [method_from(n, rows, reference.method_parameters(n, {"seed": seed})) for n in names]
