"""A claim as the page drafts it: from the selection, the islands, or an earlier version."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from mapcheck.app.state.lassos import BY_COLUMN, LASSOS, lassos_in, stored_rows
from mapcheck.app.state.map_settings import maps_offered
from mapcheck.app.state.renaming import with_names
from mapcheck.app.tabs.islands.island_evidence import groups_on_show
from mapcheck.app.tabs.structure.trajectory_ends import TIME_WORDS
from mapcheck.app.tabs.study_page import OUTCOME_WORDS, StudyPage
from mapcheck.components.claims.claim_form import KIND_LABELS
from mapcheck.compute.arrays import Ints
from mapcheck.compute.claims.card import Card
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.membership import Members, check_two_ends, labelled, members_of
from mapcheck.compute.data.columns.names import names_a_batch, names_a_clustering, phrase_of
from mapcheck.compute.errors import as_input_error, counted, joined
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands import sentences
from mapcheck.compute.evidence.islands.detect import MOST_ISLANDS
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.maps.method import NeighbourEmbedding
from mapcheck.compute.maps.registry import USUAL_METHOD

SELECTION = "the selection"
_EDITING = re.compile(r"edit:([0-9a-f.]+):(\d{1,6})")
_MOST_COLUMNS, _MOST_LABELLED = 200, 4


def editing(name: str, latest: int) -> str:
    """The view's `card` while a version is changed by someone who has seen `latest`."""
    return f"edit:{name}:{latest}"


@dataclass(frozen=True, eq=False)
class Draft:
    claim: Claim
    members: Members
    spec: MapSpec
    """The map that it is about."""
    method: NeighbourEmbedding
    base: Card | None
    seen: int
    """The latest version of the base that its editor knows of."""

    @classmethod
    def on(cls, page: StudyPage, cards: Cards) -> "Draft":
        """Adds its controls to the sheet."""
        named = _EDITING.fullmatch(page.view.card)
        base = cards.card(named[1]) if named else None
        kind = page.choose("kind", "Kind", KIND_LABELS, base.claim.kind if base else None)
        source = _source(page, kind, base)
        is_of_islands = source in maps_offered(page.reference)
        spec = page.request.map_named(source) if is_of_islands else page.choose_map()
        page.layout(spec)
        fields: dict[str, Any] = {"kind": kind, "method": spec.name, "k": page.view.k}
        if source != "card":
            fields |= {"values": (), **_groups(page, source, spec)}
        start = base.claim.model_dump() if base else {"statement": "-"}
        with as_input_error():
            claim = Claim(**start | fields)
        members = page.request.computed(members_of, page.reference, claim)
        if not base:
            claim = claim.model_copy(update=_suggested(page, claim, members, spec))
        method = page.request.rerun_method(spec)
        return cls(claim, members, spec, method, base, int(named[2]) if named else 0)

    def filled(self, typed: dict[str, Any]) -> Claim:
        # A list with no box ticked is not sent.
        typed = {"external": (), "nuisance": (), "metrics": (), **typed}
        held = self.claim.model_dump()
        ends = [typed.pop(name) for name in ("from", "to") if name in typed]
        if len(ends) == 2:
            check_two_ends(*ends)
        if ends and isinstance(held["groups"], str):
            held["values"] = ends
        elif ends:
            held["groups"] = {name: held["groups"][name] for name in ends if name in held["groups"]}
        thresholds = {n: v for n, v in typed.pop("thresholds", {}).items() if v is not None}
        with as_input_error():
            return Claim(**held | typed | {"thresholds": held["thresholds"] | thresholds})


def _source(page: StudyPage, kind: str, base: Card | None) -> str:
    reference, view, selected = page.reference, page.view, len(page.selected)
    table = reference.dataset.table
    options = {"card": f"as in version {base.version}"} if base else {}
    if selected > 1:
        options["selection"] = f"{SELECTION} ({counted(selected, 'row')})"
    if kind != "clusters":
        options["none"] = "none: all the rows"
    if lassos := lassos_in(view.lassos):
        options[LASSOS] = f"your {counted(len(lassos), 'named lasso')}"
    maps = {USUAL_METHOD: "", **maps_offered(reference)}
    options |= {n: f"the islands of {page.request.map_named(n).label_in_sentence}" for n in maps}
    for name in reference.annotations[:_MOST_COLUMNS]:
        if 1 < table[name].nunique() <= MOST_ISLANDS:
            options[BY_COLUMN + name] = f"column: {name}"
    if kind == "manifold":
        return "none"
    of_the_tab = view.islands if view.groups == "islands" and kind == "clusters" else None
    return page.choose("groups", "Groups", options, of_the_tab)


def _groups(page: StudyPage, source: str, spec: MapSpec) -> dict[str, Any]:
    if source == "none" or source.startswith(BY_COLUMN):
        column = source.removeprefix(BY_COLUMN) if source != "none" else None
        return {"groups": column, "drawn_on_map": False, "found_as_islands": False}
    members = {SELECTION: page.selected}
    if source == LASSOS:
        named = lassos_in(page.view.lassos).items()
        members = {n: stored_rows(page.request.runtime, page.view.reference, s) for n, s in named}
    elif source != "selection":
        islands = page.islands(spec)
        members = {name: islands.rows(n) for n, name in enumerate(islands.names)}
    if source != "selection":
        # A name that a user gave is part of the claim. Ours is worked out for the card.
        groups = with_names(page.request, groups_on_show(page.request, source))
        given = {n: groups.called(n) for n in members if groups.caption_of(n).basis == "user"}
        members = {given.get(name, name): rows for name, rows in members.items()}
    ids = np.array(page.reference.ids, object)
    return {
        "groups": {name: ids[rows].tolist() for name, rows in members.items()},
        "drawn_on_map": True,
        "found_as_islands": source not in (LASSOS, "selection"),
    }


def _suggested(page: StudyPage, claim: Claim, members: Members, spec: MapSpec) -> dict[str, Any]:
    """By their names alone: to suggest the column that differs most would be to pick the result."""
    usable = [
        c.name for c in page.reference.columns if c.role == "annotation" and not c.is_of_a_map
    ]
    usable = [name for name in usable if name in page.reference.dataset.table]

    def named(words: set[str]) -> list[str]:
        return [name for name in usable if words & {*phrase_of(name).split()}]

    nuisance = [name for name in usable if names_a_batch(phrase_of(name))]
    candidates = named(TIME_WORDS) if claim.kind == "trajectory" else named(OUTCOME_WORDS)
    if claim.kind != "trajectory" and page.view.colour in usable:
        candidates.append(page.view.colour)
    if len(members) == 1 and claim.kind == "clusters":
        [rows] = members.values()
        candidates = [name for name in candidates if not _picks(page, name, rows)]
    # A clustering of the same features is no evidence from outside.
    candidates = [name for name in candidates if not names_a_clustering(phrase_of(name))]
    external = [name for name in candidates if name not in (claim.groups, *nuisance)][:1]
    names, map_name = list(members), spec.label_in_sentence
    if 0 < len(names) <= _MOST_LABELLED:
        names = [
            *map(page.request.computed(labelled, page.reference, claim, members).called, names)
        ]
    statements = {
        "clusters": f"{sentences.named(names)} are real groups"
        if names[1:]
        else f"{joined(names)} is a real group, apart from the rest",
        "trajectory": "the rows lie along one path, in the order of time",
        "manifold": "the data has the stated shape",
        "neighbours": f"rows that lie close on {map_name} are alike",
    }
    statement = statements[claim.kind]
    return {
        "statement": statement[0].upper() + statement[1:],
        "external": tuple(external * (claim.kind != "manifold")),
        "nuisance": tuple(nuisance[:6]),
    }


def _picks(page: StudyPage, name: str, rows: Ints) -> bool:
    """A click on the legend selects just the rows of one value."""
    column = column_of(page.reference, name)
    own = column.iloc[rows].unique()
    return len(own) == 1 and column.isin(own).sum() == len(rows)
