"""The real map beside maps of data that has no groups."""

from dataclasses import replace

import numpy as np

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.findings import LineUp, NullMap, Nulls
from mapcheck.compute.evidence.stability.null_models import (
    NULL_MEANINGS,
    NULL_NAMES,
    NULLS,
    Clumping,
    Null,
    clumping_of,
    draw_null,
)
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.jobs.task import task_of
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.storage.cache import key_of
from mapcheck.compute.studies.variants import Variant, on_sample

PANELS_OF_A_LINE_UP = 10
_MOST_ROWS = 3000
_DRAWS = 3
# A few draws show only roughly how far a null's maps differ.
_LEAST_LEAD = 0.05


def nulls(reference: Reference, method: NeighbourEmbedding) -> Study[Nulls]:
    base = Variant.of(reference.with_coordinates, method, _MOST_ROWS)
    variants = {"real": [base]}
    variants.update((kind, _draws(base, kind, range(_DRAWS))) for kind in NULLS)
    looks = {
        name: [
            task_of(clumping_of, Clumping, "Judging", v.reference, v.reference.metric, v.layout)
            for v in some
        ]
        for name, some in variants.items()
    }

    def conclude(result: Results) -> Nulls:
        found, real = [], result(looks["real"][0])
        for name, tasks in looks.items():
            seen = [result(task) for task in tasks]
            scores = [look.silhouette for look in seen]
            beaten = real.silhouette > max(scores) + max(_LEAST_LEAD, np.ptp(scores))
            beaten |= real.masses > max(look.masses for look in seen)
            counts = [look.islands for look in seen], [look.masses for look in seen]
            coords = result(variants[name][0].layout).coords
            found.append(
                NullMap(name, NULL_MEANINGS.get(name, ""), coords, *counts, scores, bool(beaten))
            )
        caveat = (
            f"A null is beaten if the real map has more distinct groups than each of its "
            f"{_DRAWS} draws, or a silhouette above them all by more than they differ. That is a "
            "rough guide, not a test."
        )
        caveat += on_sample(base.reference, reference) + reference.on_coordinates
        rows = reference.rows_of(base.reference)
        return Nulls(_on_nulls(method, real, found[1:]), caveat, rows, found[0], found[1:])

    shown = [some[0].layout for some in variants.values()]
    return Study([*shown, *(task for tasks in looks.values() for task in tasks)], conclude)


def _on_nulls(method: NeighbourEmbedding, real: Clumping, found: list[NullMap]) -> str:
    lead = f"The real {method.label}, with {counted(real.islands, 'island')},"
    beaten, level = (
        " or the ".join(NULL_NAMES[one.name] for one in found if one.is_beaten == wanted)
        for wanted in (True, False)
    )
    if not beaten:
        return f"{lead} is no more clumped than maps of data that has no groups."
    if not level:
        return f"{lead} is more clumped than the maps of all three nulls."
    return f"{lead} is more clumped than the {beaten}, but not than the {level}."


def line_up(
    reference: Reference, method: NeighbourEmbedding, kind: Null, turn: int
) -> Study[LineUp]:
    """Each turn has new nulls, and the real map in a new place."""
    base = Variant.of(reference.with_coordinates, method, _MOST_ROWS)
    others = PANELS_OF_A_LINE_UP - 1
    variants = _draws(base, kind, range(turn * others, (turn + 1) * others))
    random = np.random.default_rng([int(reference.digest[:8], 16), NULLS.index(kind), turn])
    real = int(random.integers(PANELS_OF_A_LINE_UP))
    variants.insert(real, base)
    summary = (
        f"One of these {PANELS_OF_A_LINE_UP} {method.label} maps is of the real data. The "
        f"others are of a null: {NULL_NAMES[kind]}. Which is real?"
    )
    caveat = (
        f"Someone who has not seen the real map picks it by chance 1 time in "
        f"{PANELS_OF_A_LINE_UP}. {NULL_MEANINGS[kind]}"
        f"{on_sample(base.reference, reference)}{reference.on_coordinates}"
    )

    name = key_of([variant.layout.key for variant in variants])[:6]

    def conclude(result: Results) -> LineUp:
        return LineUp(summary, caveat, [result(v.layout).coords for v in variants], real, name)

    return Study([variant.layout for variant in variants], conclude)


def _draws(base: Variant, kind: Null, seeds: range) -> list[Variant]:
    real = base.reference
    return [base.on(replace(real, matrix=draw_null(kind, real.matrix, seed))) for seed in seeds]
