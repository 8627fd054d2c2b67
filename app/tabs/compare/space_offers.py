"""The spaces that the Compare tab offers, and the references that they stand for."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, get_args

from mapcheck.app.runtime import Runtime
from mapcheck.compute.data.choices import ReferenceSpec, Scale, centring
from mapcheck.compute.data.load_options import LoadOptions
from mapcheck.compute.data.preprocess.scaling import SCALE_LABELS
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.data.spaces import space_names
from mapcheck.compute.data.spaces.matched_spaces import Matched, match_rows
from mapcheck.compute.data.spaces.space_names import PRESENT, Stored
from mapcheck.compute.neighbours.metrics import metric_named
from mapcheck.compute.storage.entries import entries

_METRICS = ("euclidean", "cosine", "manhattan", "correlation")
_MOST_BATCHES, _MOST_DATASETS = 4, 50


@dataclass(frozen=True)
class Offer:
    name: str
    """In a sentence."""
    heading: str
    """Of its part of the list."""
    columns: tuple[str, ...] = ()
    """With none, the present choices."""
    changes: Mapping[str, Any] = field(default_factory=dict)
    dataset: str = ""
    """Where it is another."""

    @property
    def identity(self) -> list[Any]:
        return [self.name, self.columns, self.changes, self.dataset]


def offers_in(reference: Reference, batches: list[str]) -> dict[str, Offer]:
    """By their spelling in a link."""
    stored = _stored(reference)
    own = _present_name(reference, stored)
    offers = {PRESENT: Offer(own or "present choices", "In this file")}
    for name in sorted(stored, key=lambda name: stored[name].is_a_map):
        if name != own:
            offers.setdefault(name, Offer(name, "In this file", stored[name].columns))
    if not metric_named(reference.metric).suits_any_data:
        return offers
    choices, changed = reference.choices, dict[str, tuple[str, dict[str, Any]]]()
    if choices.batches:
        changed["batch="] = "not centred", centring([])
    for batch in [name for name in batches if name not in choices.batches][:_MOST_BATCHES]:
        changed[f"batch={batch}"] = f"centred per {batch}", centring([*choices.batches, batch])
    for scale in (scale for scale in get_args(Scale) if scale != choices.scale):
        changed[f"scale={scale}"] = SCALE_LABELS[scale], {"scale": scale}
    for metric in (metric for metric in _METRICS if metric != choices.metric):
        changed[f"metric={metric}"] = f"{metric} distance", {"metric": metric}
    for spelling, (words, changes) in changed.items():
        name = f"{own} ({words})" if own else words
        offers[f"{PRESENT}+{spelling}"] = Offer(name, "Other choices", (), changes)
    for name, space in stored.items():
        for batch in batches[:1] if name != own and not space.is_a_map else ():
            offers[f"{name}+batch={batch}"] = Offer(
                f"{name} (centred per {batch})", "Other choices", space.columns, centring([batch])
            )
    return offers


def other_datasets(runtime: Runtime, present: str) -> dict[str, Offer]:
    """Earlier readings of this file too, such as its text under another model."""
    found = [
        entry
        for one in entries(runtime.workspace)
        for entry in (one.latest, *(one.earlier if present in one.ids else ()))
    ]
    uses = Counter(entry.name for entry in found)
    return {
        f"dataset={entry.id}": Offer(
            entry.name + (f" ({entry.saved:%d %b %H:%M:%S})" if uses[entry.name] > 1 else ""),
            "Another dataset of the same rows",
            dataset=entry.id,
        )
        for entry in found[:_MOST_DATASETS]
        if entry.id != present
    }


def usual_pair(reference: Reference) -> tuple[str, str]:
    """The second is blank where there is no obvious one."""
    stored = _stored(reference)
    own = _present_name(reference, stored)
    if pair := space_names.obvious_pair(stored):
        first, second = (PRESENT if name == own else name for name in pair)
        return first, second
    if reference.choices.batches:
        return f"{PRESENT}+batch=", PRESENT
    rivals = [name for name, space in stored.items() if not space.is_a_map and name != own]
    return PRESENT, rivals[0] if own and rivals else ""


def matched_offers(runtime: Runtime, present: ReferenceSpec, *identities: list[Any]) -> Matched:
    """Of the rows that the page has in use, so that each can be selected on any tab."""
    a, b = offers = [Offer(name, "", *rest) for name, *rest in identities]
    page = runtime.reference(present)
    first, second = (runtime.reference(_spec_of(runtime, present, offer)) for offer in offers)
    name = page.dataset.about.name if b.dataset and not (a.columns or a.changes) else a.name
    names = name, b.name if b.name != name else f"{b.name} (2)"
    return match_rows(first, second, names, within=page.positions)


def _spec_of(runtime: Runtime, present: ReferenceSpec, offer: Offer) -> ReferenceSpec:
    if offer.dataset:
        choices = runtime.dataset(offer.dataset).about.choices
        return ReferenceSpec(dataset=offer.dataset, choices=choices)
    choices = present.choices
    if offer.columns:
        dataset = runtime.dataset(present.dataset)
        choices = space_names.opening_on(
            dataset, Stored(offer.columns), LoadOptions()
        ).about.choices
    return ReferenceSpec(dataset=present.dataset, choices=choices.but(**offer.changes))


def _stored(reference: Reference) -> dict[str, Stored]:
    return {n: one for n, one in space_names.spaces_in(reference.dataset).items() if one.is_read}


def _present_name(reference: Reference, stored: Mapping[str, Stored]) -> str | None:
    features = set(reference.features)
    return next((name for name, space in stored.items() if set(space.columns) == features), None)
