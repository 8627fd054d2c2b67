"""The names that users give to groups: finding the groups that have them, and giving one."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from mapcheck.app.polling.request import PageRequest
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.naming.caption import LONGEST_NAME
from mapcheck.compute.evidence.naming.captions import GroupContents, group_holding, renamed
from mapcheck.compute.storage.group_names import GivenName, forget_name, give_name, given_names
from mapcheck.compute.storage.workspace import Workspace


def contents_of(request: PageRequest, grouping: Grouping) -> GroupContents:
    return request.computed(GroupContents.of, request.reference, grouping)


def with_names(request: PageRequest, grouping: Grouping) -> Grouping:
    """With a label for each group: a user's, or else ours."""
    ours = request.computed(GroupContents.captioned, contents_of(request, grouping))
    theirs = {group: given.name for given, group in _matches(request, grouping)}
    return request.computed(renamed, ours, theirs)


def rename(request: PageRequest, grouping: Grouping, group: int, typed: str) -> None:
    """A blank name brings ours back."""
    workspace, reference, kept = request.runtime.workspace, request.reference, None
    earlier = [given for given, holder in _matches(request, grouping) if holder == group]
    if name := " ".join(typed.split())[:LONGEST_NAME]:
        rows = reference.positions[grouping.rows(group)]
        kept = give_name(workspace, request.view.reference.dataset, reference.dataset, rows, name)
    for given in (given for given in earlier if given.selection != kept):
        forget_name(workspace, given)


def _matches(request: PageRequest, grouping: Grouping) -> list[tuple[GivenName, int]]:
    workspace, reference = request.runtime.workspace, request.reference
    names = given_names(workspace, request.view.reference.dataset, reference.dataset)
    if not names:
        return []
    stored = [(given.dataset, given.selection) for given in names]
    holders = request.computed(_holders, workspace, reference, grouping, stored)
    return [(given, holders[n]) for n, given in enumerate(names) if n in holders]


def _holders(
    workspace: Workspace,
    reference: Reference,
    grouping: Grouping,
    stored: Sequence[tuple[str, str]],
) -> dict[int, int]:
    found = {}
    for n, selection in enumerate(stored):
        with suppress(InputError):
            rows = np.flatnonzero(np.isin(reference.positions, workspace.selection(*selection)))
            if (group := group_holding(grouping, rows)) is not None:
                found[n] = group
    return found
