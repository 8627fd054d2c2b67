"""Rows with their neighbours in each of two spaces."""

from dataclasses import dataclass

import numpy as np

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element
from mapcheck.components.common.row_preview import gallery, row_preview
from mapcheck.compute.arrays import Ints
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted
from mapcheck.compute.evidence.comparing.differences_found import Differences

_TEXTS_LISTED, _PICTURES_LISTED, _MOST_OF_ONE_ROW = 3, 4, 30
# As assets/compare.js draws the lines from a selected row.
_COLOURS = {"both": "var(--true)", "first": "var(--missing)", "second": "var(--false)"}


@dataclass(frozen=True, eq=False)
class PageRows:
    reference: Reference
    places: Ints
    """Where each compared row stands in it."""


def moved_most(found: Differences, rows: PageRows) -> list[Element]:
    if not len(found.scores.moved):
        return [element("p", f"No row moved: each has the same {found.k} neighbours in both.")]
    most = _PICTURES_LISTED if rows.reference.dataset.pictures else _TEXTS_LISTED
    said = "Each with its nearest rows on either side. Click one to see it on the maps."
    cards = (_card(found, rows, row, most) for row in found.scores.moved.tolist())
    return [study_parts.hint(said), *cards]


def selection(found: Differences, rows: PageRows, selected: Ints) -> list[Element]:
    if not len(selected):
        return []
    clear = element("button", "Clear", className="link", data_unselect=True)
    heading = element(
        "h2", f"{counted(len(selected), 'row')} selected", clear, className="with-link"
    )
    if len(selected) > 1:
        said = f"They keep {found.overlap_by_row[selected].mean():.0%} of their neighbours."
        if len(scored := np.intersect1d(selected, found.scored)):
            a, b = found.scores.correct[:, scored].mean(axis=1)
            first, second = found.matched.called
            said += f" Accuracy among them is {a:.0%} in {first} and {b:.0%} in {second}."
        return [element("div", heading, element("p", said), className="chosen-rows")]
    row = int(selected[0])
    near = rows.places[found.scores.neighbours[:, row]].tolist()
    card = _card(found, rows, row, _MOST_OF_ONE_ROW, is_marked=True)
    key = study_parts.hint(
        "Grey neighbours are in both spaces; coloured ones are only in that one."
    )
    lines = {"row": int(rows.places[row]), "first": near[0], "second": near[1]}
    return [element("div", heading, key, card, className="chosen-rows", payload=lines)]


def _card(
    found: Differences, rows: PageRows, row: int, most: int, is_marked: bool = False
) -> Element:
    labels, neighbours = found.labels, found.scores.neighbours[:, row]
    label = labels.names[labels.codes[row]] if labels and labels.codes[row] >= 0 else ""
    kept = f"keeps {found.scores.shared[row]} of {found.k}"
    sides = []
    for side, only in enumerate(("first", "second")):
        near = rows.places[neighbours[side, :most]].tolist()
        in_both = np.isin(neighbours[side, :most], neighbours[1 - side])
        colours = {
            n: _COLOURS["both" if both else only] for n, both in zip(near, in_both, strict=True)
        }
        title, vote = f"In {found.matched.names[side]}", found.scores.predicted[side, row]
        if labels and vote >= 0:
            title += f": {labels.names[vote]}"
        listed = gallery(rows.reference, near, colours if is_marked else None)
        sides.append(element("div", element("p", title, className="hint", title=title), listed))
    head = element(
        "div",
        row_preview(rows.reference, int(rows.places[row])),
        element("span", ", ".join(filter(None, (label, kept))), className="hint"),
        className="moved-head",
    )
    return element(
        "div", head, element("div", *sides, className="both-sides"), className="moved-row"
    )
