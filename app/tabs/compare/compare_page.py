"""The Compare tab, as it is filled in: the sentence first, then the maps, then the boundaries."""

from contextlib import suppress
from typing import Any

import numpy as np

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.tabs.compare.compare_controls import OneSpaceError, chosen_plan
from mapcheck.app.tabs.study_page import StudyPage
from mapcheck.components.common import study_parts
from mapcheck.components.compare import compare_tab, compare_tables, map_pair, moved_rows
from mapcheck.components.compare.moved_rows import PageRows
from mapcheck.compute.arrays import Floats
from mapcheck.compute.errors import InputError
from mapcheck.compute.evidence.comparing.differences_found import Differences
from mapcheck.compute.evidence.comparing.measured import NearBoundaries
from mapcheck.compute.evidence.comparing.row_classes import Classes
from mapcheck.compute.evidence.comparing.shared_islands import shared_islands
from mapcheck.compute.studies.compare_study import ComparePlan, facing_alike

_VIEWS = {"groups": "By group", "moved": "Moved most", "boundaries": "Boundaries", "how": "Notes"}


def answer(request: PageRequest) -> Answer:
    page = StudyPage(request)
    trees: dict[str, list[Any]] = {part: [] for part in compare_tab.PARTS}
    try:
        _fill(page, chosen_plan(page), trees)
    except OneSpaceError as lone:
        offers = {key: offer.name for key, offer in lone.offers.items() if not offer.dataset}
        trees["verdict"] = compare_tab.one_space_only(offers)
    except NotYetError:
        trees["verdict"] = study_parts.standing("Comparing the two spaces", request.problem)
    except InputError as error:
        trees["verdict"] = study_parts.standing("These cannot be compared", str(error))
    trees["controls"] = page.controls
    return Answer({f"compare-{part}": tree for part, tree in trees.items()})


def maps_and_groups(request: PageRequest, plan: ComparePlan) -> tuple[list[Floats], Classes | None]:
    """No maps until both are fitted; and with no label, no groups until then."""
    first, second = map(request.peek, plan.layouts)
    if not (first and second):
        return [], plan.labels
    maps = facing_alike(first, second)
    return list(maps), plan.labels or request.computed(shared_islands, *maps)


def _fill(page: StudyPage, plan: ComparePlan, trees: dict[str, list[Any]]) -> None:
    request = page.request
    paints = {"label": "label" if plan.labels else "islands", "overlap": "overlap"}
    paints |= {"batch": "batch"} if plan.batches else {}
    paint = page.choose("painted", "Colour", paints, "label" if plan.labels else "overlap")
    maps, groups = maps_and_groups(request, plan)
    found, judged = plan.differences(request.result(plan.scores)), None
    if groups:
        judged = request.peek(plan.boundaries(groups))
    rows = PageRows(page.reference, page.reference.rows_of(plan.matched.sides[0]))
    selected = np.empty(0, np.int64)
    with suppress(InputError):
        selected = np.flatnonzero(np.isin(rows.places, page.selected))

    trees["verdict"], trees["caveat"] = compare_tab.verdict(found), compare_tab.caveat(found)
    trees["maps"] = map_pair.waiting(found, request.problem)
    if maps:
        classes = {"label": groups, "batch": plan.batches, "overlap": None}[paint]
        colouring = map_pair.colouring_for(found, classes, page.theme)
        trees["maps"] = map_pair.maps(found, maps, plan.drawn_by, rows.places, colouring, groups)
        trees["legend"] = map_pair.key(colouring)
    view = page.view.compare if page.view.compare in _VIEWS else "groups"
    trees["views"] = study_parts.pills("compare", _VIEWS, view)
    trees["detail"] = [
        *moved_rows.selection(found, rows, selected),
        *_detail(page, view, found, rows, groups, judged),
    ]


def _detail(
    page: StudyPage,
    view: str,
    found: Differences,
    rows: PageRows,
    groups: Classes | None,
    judged: NearBoundaries | None,
) -> list[Any]:
    if view == "moved":
        return moved_rows.moved_most(found, rows)
    if view == "how":
        return compare_tables.notes(found)
    if groups and view == "groups":
        return compare_tables.by_group(found, groups, page.theme)
    if groups and judged:
        return compare_tables.boundaries(found, groups, judged)
    return study_parts.standing(_VIEWS[view], page.request.problem)
