"""Freeze a claim, and run it through the gate of its kind."""

import secrets
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from mapcheck.compute.claims.card import BOUNDARY_TEST, Card, Data, Drawing, ReferenceRecord, Source
from mapcheck.compute.claims.checks import decided
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.data_sources import hash_of, reading_again
from mapcheck.compute.claims.gates import clusters, manifold, neighbourhoods, trajectory
from mapcheck.compute.claims.gates.context import ClaimContext
from mapcheck.compute.claims.membership import described, labels_of, members_of
from mapcheck.compute.data.preprocess.first_warnings import ONLY_A_MAP
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.jobs.study import Results, Study
from mapcheck.compute.maps.limits import DEFAULT_K, check_at_most, curve_length, most_k
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.maps.pca import PCA
from mapcheck.compute.sampling import is_large, sampled_rows
from mapcheck.compute.storage.cache import library_versions
from mapcheck.compute.studies.map_tasks import MapTasks, plan_map
from mapcheck.compute.studies.variants import Variant

_GATES = {
    "clusters": clusters.gate,
    "trajectory": trajectory.gate,
    "manifold": manifold.gate,
    "neighbours": neighbourhoods.gate,
}
# A card is a small file, and shows only a picture of the map.
_ROWS_OF_A_LARGE_DRAWING = 50_000


def freeze(
    reference: Reference,
    claim: Claim,
    spec: MapSpec,
    method: NeighbourEmbedding,
    dataset: str,
    files: tuple[Source, ...],
    author: str | None = None,
) -> Card:
    """The first version of a new card, with no evidence yet."""
    if reference.is_only_a_map:
        raise InputError(ONLY_A_MAP)
    claim, about = _settled(reference, claim), reference.dataset.about
    reruns = Variant(reference, method).starts()
    return Card(
        id=secrets.token_hex(8),
        version=1,
        created=datetime.now(UTC).replace(microsecond=0),
        author=author,
        claim=claim,
        data=Data(
            name=about.title,
            hash=hash_of(reference.dataset),
            rows=len(reference.dataset.table),
            dataset=dataset,
            files=files,
            reading=reading_again(reference.dataset),
            joinings=about.joinings,
            embedded=about.embedded,
        ),
        reference=ReferenceRecord(
            choices=reference.choices,
            features=tuple(reference.features),
            rows_used=len(reference),
            summary=tuple(reference.summary),
            warnings=reference.warnings,
        ),
        method=method,
        map=spec,
        seeds={
            "map": (method.seed,),
            "reruns and subsamples": tuple(variant.method.seed for variant in reruns),
            "nulls, shuffles and halves": (0,),
        },
        groups=described(reference, claim, members_of(reference, claim)),
    )


def frozen_again(reference: Reference, card: Card) -> Card:
    """For a replay: the same version of the same claim, with none of its evidence."""
    again = freeze(
        reference, card.claim, card.map_spec, card.method, card.data.dataset, card.data.files
    )
    return again.model_copy(update={"id": card.id, "version": card.version})


def gate(reference: Reference, card: Card) -> Study[Card]:
    """Concludes with the card, filled in."""
    context = ClaimContext(reference, card.claim, card.map_spec, card.method)
    checks = _GATES[card.claim.kind](context)
    maps = {card.claim.method: context.map, PCA.name: plan_map(reference, PCA())}
    extras = {m.extra for m in (card.method, card.map_spec.method) if m and m.extra}

    def conclude(result: Results) -> Card:
        found = checks.conclude(result)
        outcome, summary = decided(found)
        evidence = {
            "outcome": outcome,
            "summary": summary,
            "checks": tuple(found),
            "maps": {name: _drawing(context, tasks, result) for name, tasks in maps.items()},
            "libraries": library_versions() | {name: version(name) for name in extras},
            "boundary_test": BOUNDARY_TEST,
        }
        return card.model_copy(update=evidence)

    drawn: list[Any] = [task for one in maps.values() for task in (one.layout, one.fidelity)]
    return Study([*drawn, *checks.tasks], conclude)


def _settled(reference: Reference, claim: Claim) -> Claim:
    """With the data's own spelling of each name, and a k that its rows allow."""

    def spelt(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(column_of(reference, name).name) for name in reference.dataset.find(names))

    k = claim.k or min(DEFAULT_K, most_k(len(reference)))
    check_at_most("k", k, curve_length(len(reference)), len(reference))
    changes: dict[str, Any] = {"external": spelt(claim.external), "nuisance": spelt(claim.nuisance)}
    if isinstance(claim.groups, str):
        changes["groups"] = str(column_of(reference, claim.groups).name)
    return claim.model_copy(update={**changes, "k": k})


def _drawing(context: ClaimContext, tasks: MapTasks, result: Results) -> Drawing:
    rows, fidelity = len(context.reference), result(tasks.fidelity)
    drawn = sampled_rows(rows, _ROWS_OF_A_LARGE_DRAWING if is_large(rows) else rows)
    labels = labels_of(context.members, rows)
    x, y = ([float(f"{v:.7g}") for v in axis] for axis in result(tasks.layout).coords[drawn].T)
    curves = {
        name: getattr(fidelity, name).round(6).tolist()
        for name in ("trustworthiness", "continuity", "overlap")
    }
    return Drawing(x=x, y=y, groups=labels[drawn].tolist(), estimated=fidelity.estimated, **curves)
