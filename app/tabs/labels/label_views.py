"""The views of the Labels tab."""

from contextlib import suppress
from typing import Any

import numpy as np

from mapcheck.app.polling.protocol import Answer
from mapcheck.app.polling.request import PageRequest
from mapcheck.app.polling.task_request import NotYetError
from mapcheck.app.tabs.labels.audited_column import audit_on, choose_column
from mapcheck.app.tabs.study_page import StudyPage, Views, answer_with
from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import element
from mapcheck.components.labels import mixing_view, suspect_marks, suspect_view
from mapcheck.components.labels.suspect_marks import LabelColours
from mapcheck.compute.arrays import Ints
from mapcheck.compute.evidence.labels.label_findings import Audit
from mapcheck.compute.maps.map_spec import MapSpec
from mapcheck.compute.studies import label_audit


def answer(request: PageRequest) -> Answer:
    return answer_with(request, "labels", _VIEWS)


def _suspects(page: StudyPage) -> list[Any]:
    column, spec, view = choose_column(page), page.choose_map(), page.view
    audit = audit_on(page.request, column)
    colours = LabelColours.of(audit.labels, page.theme)
    # The list does not rest on the map, and so does not wait for it.
    with suppress(NotYetError):
        _mark(page, spec, audit, audit.suspects, "suspects")
    listed = suspect_view.suspect_list(page.reference, audit, colours, view.sort)
    return suspect_view.suspects(audit, listed, view.page, page.selected)


def _mixing(page: StudyPage) -> list[Any]:
    column, spec, view = choose_column(page), page.choose_map(), page.view
    audit = audit_on(page.request, column)
    given = page.reference, column, page.request.tasks_of(spec).whole, spec.label_in_sentence
    found = page.request.conclusion("Comparing labels", label_audit.mixing, *given)
    cell = mixing_view.Cell.in_link(view.cell, found.labels.names)
    body = mixing_view.matrix(found, LabelColours.of(found.labels, page.theme), spec.label, cell)
    caveat = element("p", found.caveat, className="caveat")
    if cell is None:
        _mark(page, spec, audit, np.empty(0, np.int64), "")
        return [*body, study_parts.hint("Click a cell to see its rows."), caveat]
    listed = mixing_view.rows_of_cell(page.reference, found, cell, view.sort)
    _mark(page, spec, audit, listed.rows, "rows of the cell")
    return [*body, *mixing_view.behind_cell(found, cell, listed, view.page, page.selected), caveat]


def _mark(page: StudyPage, spec: MapSpec, audit: Audit, rows: Ints, called: str) -> None:
    coords, theme = page.layout(spec).coords, page.theme
    paint, legend = suspect_marks.by_label(LabelColours.of(audit.labels, theme), audit)
    rings, key = suspect_marks.rings(coords, rows, page.selected, called, theme)
    if len(rows):
        page.title += f", with the {called} ringed"
        legend.insert(1, key)
    page.mark({"paint": paint, "marks": rings}, legend)


_VIEWS: Views = {"suspects": ("Suspect rows", _suspects), "mixing": ("Which labels mix", _mixing)}
