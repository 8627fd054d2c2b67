"""Does reduction help to predict an outcome?"""

from collections.abc import Mapping

import numpy as np

from mapcheck.compute.arrays import Floats
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.evidence.explain.outcomes import FOLDS, Outcome
from mapcheck.compute.evidence.findings import Reduction
from mapcheck.compute.evidence.stability.cross_validation import (
    MODELS,
    Scores,
    component_counts,
    mean_and_error,
    on_components,
    on_map,
)
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import low_priority, task_of
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.studies.map_tasks import lane_of
from mapcheck.compute.studies.variants import on_sample, subsampled

ALL = "all features"
_MOST_ROWS = 2000
_CLEAR_OF_CHANCE = 0.05
_LEAST_DIFFERENCE = 0.02
_WHOLE_RANGE = {"first_component": None, "last_component": None}


def reduction(
    reference: Reference, methods: Mapping[str, NeighbourEmbedding], column: str
) -> Study[Reduction]:
    name = Outcome.of(reference, column).name
    if reference.features == [name]:
        raise InputError(
            f"{quoted(name)} is the only feature, so nothing is left to predict it from."
        )
    # Unscaled, as each fold fits a scaler of its own.
    roles = {**reference.choices.roles, name: "annotation"}
    raw = reference.choices.but(scale="none", components=None, weights={}, roles=roles)
    whole = build_reference(
        reference.dataset, raw.but(**_WHOLE_RANGE) if reference.is_reduced else raw
    )
    whole = whole.with_coordinates
    whole = whole.part(np.flatnonzero(~np.isnan(Outcome.of(whole, name).values)))
    sample = subsampled(whole, _MOST_ROWS)
    outcome = Outcome.of(sample, name)
    part = sample.part(np.flatnonzero(known := ~np.isnan(outcome.values)))
    given = part, reference.scale, outcome.values[known], outcome.is_class
    linear = low_priority(task_of(on_components, Scores, "Cross-validating", *given))
    maps = {
        key: low_priority(
            task_of(
                on_map,
                Scores,
                f"Placing new rows by {m.label}",
                *given,
                whole.metric,
                m,
                lane=lane_of(m),
            )
        )
        for key, m in methods.items()
        if m.places_new_rows
    }
    left_out = [spec.label_in_sentence for spec in reference.chosen_maps]
    left_out += [m.variant(len(part)) or m.label for key, m in methods.items() if key not in maps]
    score = "balanced accuracy" if outcome.is_class else "R²"
    chance = 1 / len(np.unique(outcome.values[known])) if outcome.is_class else 0
    caveat = f"{FOLDS} folds, with the scaler and the reducer fitted inside each."
    if left_out:
        caveat += f" Left out, as it cannot place new rows: {' and '.join(left_out)}."
    if name in reference.shares:
        caveat += f" {name} is a feature, and is taken out."
    if reference.choices.weights:
        caveat += " Column weights are not used."
    if unknown := len(reference) - len(whole) + len(sample) - len(part):
        caveat += f" Not used: {counted(unknown, 'row')} with a blank or rare outcome."
    caveat += " Replicates of one subject in different folds flatter every score."
    if reference.choices.variable_features:
        caveat += " The variable features were picked once, on all rows and blind to the outcome."
    caveat += reference.on_coordinates

    def conclude(result: Results) -> Reduction:
        features, *by_count = result(linear).values.swapaxes(0, 1)
        components = dict(zip(component_counts(*part.matrix.shape), by_count, strict=True))
        placed = {key: result(task).values[:, 0] for key, task in maps.items()}
        labelled = {methods[key].label: values for key, values in placed.items()}
        summary = _in_words(name, score, chance, features, components, labelled)
        notes = caveat + on_sample(sample, whole)
        return Reduction(
            summary, notes, score, chance, MODELS, features, components, placed, left_out
        )

    return Study([linear, *maps.values()], conclude)


def _in_words(
    name: str,
    score: str,
    chance: float,
    features: Floats,
    components: dict[int, Floats],
    maps: dict[str, Floats],
) -> str:
    def best(folds: Floats) -> float:
        return float(folds.mean(axis=0).max())

    full = best(features)
    margin = max(_LEAST_DIFFERENCE, 2 * mean_and_error(features)[1].mean())
    reduced = {counted(n, "component"): best(folds) for n, folds in components.items()}
    on_maps = {label: best(folds) for label, folds in maps.items()}
    leader, top = max((reduced | on_maps).items(), key=lambda entry: entry[1])
    if max(full, top) < chance + max(2 * margin, _CLEAR_OF_CHANCE):
        return f"Nothing here predicts {name} better than chance, with or without reduction."
    enough = next((label for label, value in reduced.items() if value >= full - margin), None)
    base = f"{name} has {score} {full:.2f} from {ALL}"
    verdict = f"Reduction loses: all features predict {name} best, with {score} {full:.2f}"
    if top > full + margin:
        verdict = f"Reduction helps: {base}, and {top:.2f} from {leader}"
    elif enough:
        verdict = f"Reduction gains nothing: {base}, and about that from {enough}"
    shown = " and ".join(f"{value:.2f} on {label}" for label, value in on_maps.items())
    return f"{verdict}." + (f" A map’s two coordinates give {shown}." if shown else "")
