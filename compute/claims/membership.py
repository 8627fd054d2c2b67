"""Which rows a claim's groups hold."""

from dataclasses import replace

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Ints
from mapcheck.compute.claims.card import Group
from mapcheck.compute.claims.claim import Claim
from mapcheck.compute.claims.group_rules import meeting
from mapcheck.compute.data.columns.cells import as_text, in_natural_order
from mapcheck.compute.data.columns.value_order import in_order, order_of
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError, counted, listed, quoted
from mapcheck.compute.evidence.explain.contrast import rule_for
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.detect import MOST_ISLANDS
from mapcheck.compute.evidence.islands.grouping import Grouping, unassigned_among
from mapcheck.compute.evidence.naming.by_annotation import is_a_mere_number
from mapcheck.compute.evidence.naming.captions import captioned

Members = dict[str, Ints]
_LEAST_OF_A_RULE = 0.8


def members_of(reference: Reference, claim: Claim) -> Members:
    """In the claim's order. A row that two groups would have is in neither."""
    if isinstance(claim.groups, str):
        return _by_column(reference, claim.groups, claim)
    if len(claim.groups or ()) > MOST_ISLANDS:
        raise InputError(f"The limit is {MOST_ISLANDS} groups.")
    found = {
        name: np.flatnonzero(meeting(reference, given))
        if isinstance(given, str)
        else _by_ids(reference, given)
        for name, given in (claim.groups or {}).items()
    }
    uses = np.bincount(np.concatenate([[len(reference)], *found.values()]))
    found = {name: rows[uses[rows] == 1] for name, rows in found.items()}
    if empty := [name for name, rows in found.items() if not len(rows)]:
        raise InputError(f"The group {quoted(empty[0])} has no rows of its own among those in use.")
    return found


def labels_of(members: Members, rows: int) -> Ints:
    """Each row's group, or -1."""
    labels = np.full(rows, -1)
    for number, own in enumerate(members.values()):
        labels[own] = number
    return labels


def labelled(reference: Reference, claim: Claim, members: Members) -> Grouping:
    """With a caption for each group whose name is only a letter or a number."""
    grouping = Grouping(tuple(members), labels_of(members, len(reference)))
    if not any(map(is_a_mere_number, members)):
        return grouping
    column = claim.groups if isinstance(claim.groups, str) else None
    # A lone group is told from the rest, which then has a caption too.
    drawn = captioned(
        reference, replace(Grouping.of_lassos(members, len(reference)), column=column)
    )
    return replace(grouping, captions=drawn.captions[: len(members)])


def described(reference: Reference, claim: Claim, members: Members) -> tuple[Group, ...]:
    """Rows that were given by their ids get a rule too, by which new rows can be placed."""
    groups, grouping = [], labelled(reference, claim, members)
    for name, rows in members.items():
        ids, label = (
            tuple(reference.ids[row] for row in rows),
            grouping.caption_of(name).beside_the_name,
        )
        group = Group(name=name, ids=ids, label=label)
        is_by_ids = isinstance(claim.groups, dict) and not isinstance(claim.groups[name], str)
        # A rule is applied to the file's own values, so one in normalised counts would be wrong.
        is_as_in_the_file = reference.choices.normalise == "none"
        if is_by_ids and is_as_in_the_file and (rule := rule_for(reference, rows)):
            learnt = {"rule": rule.text, "rule_columns": rule.columns}
            scores = {"precision": rule.precision, "coverage": rule.coverage}
            group = group.model_copy(update={**learnt, **scores})
        groups.append(group)
    return tuple(groups)


def for_new_data(claim: Claim, groups: tuple[Group, ...]) -> Claim:
    """Ids and places on a map say nothing of new rows, so rules stand in for them."""
    if not isinstance(claim.groups, dict):
        return claim
    rules = {name: given for name, given in claim.groups.items() if isinstance(given, str)}
    for group in (group for group in groups if group.name not in rules):
        if not group.rule or min(group.precision or 0, group.coverage or 0) < _LEAST_OF_A_RULE:
            raise InputError(
                f"The group {quoted(group.name)} was given by its rows, and no short rule finds "
                f"{_LEAST_OF_A_RULE:.0%} of them. Name the new data's groups with --groups COLUMN."
            )
        rules[group.name] = group.rule
    return claim.model_copy(update={"groups": {name: rules[name] for name in claim.groups}})


def check_two_ends(start: str, end: str) -> None:
    if start == end:
        raise InputError(
            f"A trajectory from {quoted(start)} to {quoted(end)} goes nowhere. "
            "Choose two different ends."
        )


def _by_column(reference: Reference, name: str, claim: Claim) -> Members:
    column, values = column_of(reference, name), claim.values
    text, order = as_text(column), order_of(reference.dataset, str(column.name))
    levels = pd.Index(text[text != ""].unique()).sort_values(key=in_natural_order)
    if not values:
        levels = levels.drop(unassigned_among(levels))
    if not values and not 2 <= len(levels) <= MOST_ISLANDS:
        raise InputError(
            f"{quoted(name)} has {counted(len(levels), 'value')}, and a claim takes 2 to "
            f"{MOST_ISLANDS} groups. Choose another column, or name some of its values."
        )
    if not values and claim.kind == "trajectory" and column.dtype.kind in "iuf":
        levels = levels[np.argsort(levels.astype(float))]
    elif not values and (order or claim.kind == "trajectory"):
        levels = in_order(levels, order)
    spelt = {level.casefold(): level for level in levels} | {level: level for level in levels}
    chosen = []
    for value in values or levels:
        if (level := spelt.get(value) or spelt.get(value.strip().casefold())) is None:
            raise InputError(f"{quoted(name)} has no value {quoted(value)}, only {listed(levels)}.")
        chosen.append(level)
    if claim.kind == "trajectory" and len(chosen) > 1:
        check_two_ends(chosen[0], chosen[-1])
    return {level: np.flatnonzero(text == level) for level in chosen}


def _by_ids(reference: Reference, ids: tuple[str, ...]) -> Ints:
    places = {name: place for place, name in enumerate(reference.row_names)}
    found = [places.get(name, places.get(f"row {name}")) for name in ids]
    if unknown := [name for name, place in zip(ids, found, strict=True) if place is None]:
        raise InputError(
            f"The data has no row called {listed(unknown)}. Its ids are such as "
            f"{quoted(reference.row_names[0])}."
        )
    return np.flatnonzero(np.isin(reference.positions, np.array(found, np.int64)))
