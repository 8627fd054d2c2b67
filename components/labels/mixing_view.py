"""The matrix of which labels mix, in the data beside on the map, and the rows behind a cell."""

import json
from typing import NamedTuple

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.paint import ramp
from mapcheck.components.labels.row_list import ListColumn, RowList
from mapcheck.components.labels.suspect_marks import LabelColours
from mapcheck.components.labels.suspect_view import warnings
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, quoted
from mapcheck.compute.evidence.labels.label_findings import Mixing, percent

_MOST_LABELS = 12
# About so many letters fit across one matrix.
_LETTERS_ACROSS = 36
_SHADES, _DARKEST_FROM = 24, 0.5
_PLACES = {"data": "in the data", "map": "on the map"}


class Cell(NamedTuple):
    where: str
    label: int
    other: int

    @classmethod
    def in_link(cls, text: str, names: tuple[str, ...]) -> "Cell | None":
        """None for one that is not of these labels."""
        try:
            where, label, other = json.loads(text)
            cell = cls(where, names.index(label), names.index(other))
            return cell if where in _PLACES else None
        except (ValueError, TypeError, RecursionError):
            return None

    def for_link(self, names: tuple[str, ...]) -> str:
        return json.dumps([self.where, names[self.label], names[self.other]], ensure_ascii=False)


def matrix(
    found: Mixing, colours: LabelColours, map_label: str, chosen: Cell | None
) -> list[Element]:
    names, (shown, shares) = found.labels.names, found.table(_MOST_LABELS)
    codes, theme = shown.tolist(), colours.theme
    # Well short of the full colour, which would swallow the figures.
    shades = ramp([theme.paper, theme.kinds["false"]], 2 * _SHADES)[: _SHADES + 1]
    is_numbered = max(len(names[code]) for code in codes) * len(codes) > _LETTERS_ACROSS

    def cell(at: Cell, share: float) -> Element:
        text = "" if not share else "<1" if share < 0.005 else f"{100 * share:.0f}"
        if at.label == at.other or not share:
            return element("td", text, className="diagonal" if at.label == at.other else None)
        meaning = (
            f"{percent(share)} of the neighbours of {quoted(names[at.label])} are "
            f"{quoted(names[at.other])} {_PLACES[at.where]}"
        )
        view = {"cell": "" if at == chosen else at.for_link(names), "page": "", "sort": ""}
        button = study_parts.button(
            text,
            view,
            title=meaning,
            aria_label=meaning,
            aria_pressed=str(at == chosen).lower(),
            name="-".join(map(str, at)),
        )
        shade = shades[round(_SHADES * min(share / _DARKEST_FROM, 1) ** 0.5)]
        return element("td", button, style={"background": shade})

    gap, corner = element("td", className="gutter"), element("td", className="corner")
    tops = [
        element("th", n if is_numbered else names[code], title=names[code], scope="col")
        for n, code in enumerate(codes, 1)
    ]
    data, on_map = (
        element("th", title, colspan=len(codes), className="of-matrix")
        for title in ("In the data", f"On the map: {map_label}")
    )
    head = element("tr", corner, data, gap, on_map), element("tr", corner, *tops, gap, *tops)
    lines = []
    for n, code in enumerate(codes):
        left, right = (
            [cell(Cell(where, code, other), shares[where][n, m]) for m, other in enumerate(codes)]
            for where in _PLACES
        )
        number = element("span", n + 1, className="hint") if is_numbered else None
        name = element("th", element("div", number, colours.named(code)), scope="row")
        lines.append(element("tr", name, *left, gap, *right))
    kind = "mixing" if max(len(names[code]) for code in codes) > 6 else "mixing short"
    # Room for "100" in each cell of both matrices. A narrow page scrolls it.
    room = {"minWidth": f"{10 + 4 * len(codes)}rem"}
    parts = element("thead", *head), element("tbody", *lines)
    table = element("table", *parts, className=kind, style=room)
    gloss = "% of the neighbours of each line’s label that carry each column’s"
    if len(codes) < len(names):
        gloss += f"; the {len(codes)} most mixed of {len(names):,}"
    return [
        element("p", found.summary, className="lead"),
        *warnings(found.labels.warnings),
        study_parts.figure("Share of neighbours", gloss, table),
    ]


def rows_of_cell(reference: Reference, found: Mixing, cell: Cell, sort: str) -> RowList:
    rows, met = found.rows_of(*cell)
    columns = {
        where: ListColumn(words.capitalize(), met[where], str, is_amount=True)
        for where, words in _PLACES.items()
    }
    return RowList.of(reference, rows, columns, sort, f"-{cell.where}")


def behind_cell(
    found: Mixing, cell: Cell, listed: RowList, page: str, selected: Ints
) -> list[Element]:
    label, other = (quoted(found.labels.names[code]) for code in (cell.label, cell.other))
    heading = element(
        "h3",
        f"{counted(len(listed.rows), 'row')} of {label} with {other} among their nearest "
        f"{_PLACES[cell.where]}",
        element("span", "with the number of them", className="hint"),
    )
    return [heading, *(listed.drawn(page, selected) if len(listed.rows) else ())]
