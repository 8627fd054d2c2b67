"""What differs between a card and the same claim, run again."""

from dataclasses import dataclass

import numpy as np

from mapcheck.compute.claims.card import Card
from mapcheck.compute.errors import counted, quoted

# Another processor changes last digits, and t-SNE and UMAP magnify that as they would a new seed.
# That moved a curve by up to 0.023 on 80 to 600 rows, and by 0.032 on 40.
_CURVE_TOLERANCE = 0.03


@dataclass(frozen=True)
class Comparison:
    differences: list[str]
    notes: list[str]
    """What differs too, but within the tolerance or without counting."""

    @property
    def is_alike(self) -> bool:
        return not self.differences


def compared(then: Card, now: Card) -> Comparison:
    differences, notes = [], []
    if then.boundary_test != now.boundary_test and then.claim.kind in ("clusters", "trajectory"):
        notes.append(
            "The method has changed: this card was made with an earlier test of boundaries, so "
            "its answers can differ on the same data."
        )
    if then.data.hash != now.data.hash:
        differences.append(
            f"The data has changed: {now.data.rows:,} rows, from {then.data.rows:,}."
        )
    differences += _on_embeddings(then, now)
    if then.outcome != now.outcome:
        differences.append(f"The outcome is {now.outcome}, and was {then.outcome}.")
    held = {group.name: set(group.ids) for group in then.groups}
    for group in now.groups if then.data.hash == now.data.hash else ():
        if moved := held.get(group.name, set()) ^ set(group.ids):
            differences.append(f"The group {group.name} differs in {counted(len(moved), 'row')}.")
    before, after = ({(c.part, c.name): c for c in card.checks} for card in (then, now))
    for key in before | after:
        if key not in before or key not in after:
            when = "now" if key in after else "then"
            notes.append(f"The check {(before | after)[key].title} was run only {when}.")
            continue
        old, new = before[key], after[key]
        change = f"{new.title}: {new.found or new.status}, and was {old.found or old.status}"
        if old.value is None or new.value is None:
            if old.value != new.value:
                differences.append(f"{change}.")
        elif (gap := abs(old.value - new.value)) > new.tolerance + 1e-9:
            differences.append(f"{change} (off by {gap:.3g}; {new.tolerance:.3g} is allowed).")
        elif (old.found, old.status) != (new.found, new.status):
            notes.append(f"{change}, which is within the tolerance.")
    allowed = _CURVE_TOLERANCE + 1 / now.reference.rows_used
    for name in then.maps.keys() & now.maps.keys():
        first, second = then.maps[name], now.maps[name]
        for score in ("trustworthiness", "continuity"):
            pairs = zip(getattr(first, score), getattr(second, score), strict=False)
            if (gap := np.max([abs(a - b) for a, b in pairs], initial=0)) > allowed:
                differences.append(f"The {score} of the {name} map is off by up to {gap:.3f}.")
        if (first.x, first.y) != (second.x, second.y):
            notes.append(f"The points of the {name} map have moved.")
    notes += [
        f"{name} is at {version}, and was at {then.libraries[name]}."
        for name, version in now.libraries.items()
        if then.libraries.get(name, version) != version
    ]
    return Comparison(differences, notes)


def _on_embeddings(then: Card, now: Card) -> list[str]:
    old, new = then.data.embedded, now.data.embedded
    if not (old and new):
        return []
    if old.revision != new.revision:
        return [f"The embedding is by {new.in_words}, and was by {old.in_words}."]
    if old.content != new.content and then.data.hash == now.data.hash:
        return [f"The {old.medium} in {quoted(old.column)} changed."]
    return []
